#pragma once

#include <memory>
#include <stop_token>

#include "core/gpu/compiler.h"
#include "core/trace/trace.h"

namespace gridlens {

/// How the elements of one buffer differ from what they should be.
struct Mismatch {
  std::size_t buffer = 0;
  Count wrong = 0;
  std::vector<Count> elements;  ///< The first `max_listed_mismatches`, in order.
  SharedContents expected;
};

inline constexpr std::size_t max_listed_mismatches = 1 << 20;

struct Check {
  std::optional<bool> verified;  ///< None if it was not checked.
  /// What it was checked against, or why it was not: "against matmul_naive".
  std::string note;
  std::vector<Mismatch> mismatches;
};

/// One launch of a document, compiled, traced and checked.
struct Examination {
  Document document;
  Plan plan;  ///< With the compiler's resources.
  std::shared_ptr<const Binary> binary;
  TraceJob job;
  /// None if the GPU would refuse the launch, which the plan's findings then say.
  std::optional<Trace> trace;
  Check check;
  Findings findings;  ///< Of the trace and the check, without the plan's.

  /// The plan's too, errors first.
  [[nodiscard]] Findings all_findings() const;
};

/// The launches before `launch` are traced first, since it reads what they write.
[[nodiscard]] Result<Examination> examine(const Document& document, const Gpu& gpu,
                                          std::size_t launch, Compiler& compiler,
                                          const TraceOptions& options = {},
                                          const std::stop_token& stop = {},
                                          const BlockProgress& progress = {});

/// One shape that was tried.
struct SizeTrial {
  std::string shape;  ///< As the document's field takes it.
  Findings failures;  ///< Empty if it passed.
};

/// Tries shapes around the launch's tiles, smallest first, and stops at the first that fails.
[[nodiscard]] Result<std::vector<SizeTrial>> try_awkward_sizes(const Document& document,
                                                               const Gpu& gpu, std::size_t launch,
                                                               Compiler& compiler,
                                                               const std::stop_token& stop = {},
                                                               const BlockProgress& progress = {});

}  // namespace gridlens
