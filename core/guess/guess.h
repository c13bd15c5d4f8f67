#pragma once

#include "core/guess/bench.h"

namespace gridlens::guess {

/// A whole launch, in formulas over its axes.
struct Guess {
  std::vector<std::pair<std::string, Count>> axes;
  Inputs inputs;
  Dim3 block;
  std::vector<std::string> grid;
  std::string shared;  ///< Empty if the kernel has no dynamic shared memory.
};

/// For the job's first entry. `block` is the user's choice, if there is one.
[[nodiscard]] Guess guess_launch(const CompileJob& job, const std::shared_ptr<const Binary>& binary,
                                 const Gpu& gpu, const std::optional<Dim3>& block,
                                 const std::stop_token& stop);

}  // namespace gridlens::guess
