#pragma once

#include "core/examine/compiled_launch.h"

namespace gridlens {

/// The launch that computes the right answer.
struct ReferenceLaunch {
  std::shared_ptr<const Binary> binary;  ///< It holds `job.symbol`.
  TraceJob job;                          ///< Over the same buffers as the launch that it checks.
  std::string note;                      ///< "against matmul_naive, on a grid of 4 × 4"
};

/// None if the launch names no reference. Another kernel of the file gets the typed grid and block,
/// or else the launch's block and a grid that is grown for as long as the new blocks find new work
/// and no fault. That traces a few single blocks, so it is quick at any size.
[[nodiscard]] Result<std::optional<ReferenceLaunch>> reference_launch(
    const Document& document, const CompiledLaunch& launch, const TraceJob& job, Compiler& compiler,
    const std::stop_token& stop = {});

}  // namespace gridlens
