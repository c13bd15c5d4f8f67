#include <algorithm>

#include <fmt/format.h>

#include "core/examine/awkward_shapes.h"
#include "core/examine/examination.h"
#include "core/examine/trace_findings.h"

namespace gridlens {
namespace {

/// The buffers of which a complete trace writes every element.
std::vector<std::size_t> full_outputs(const Examination& examination) {
  std::vector<std::size_t> full;
  const auto& trace = examination.trace;
  if (!trace || !trace->complete()) return full;
  for (std::size_t i = 0; i < examination.plan.buffers.size(); ++i) {
    if (trace->arrays[i].written_elements == examination.plan.buffers[i].tensor.elements())
      full.push_back(i);
  }
  return full;
}

Findings failures_of(const Examination& examination, std::span<const std::size_t> outputs) {
  Findings failures = examination.all_findings();
  std::erase_if(failures,
                [](const Finding& finding) { return finding.severity != Severity::Error; });
  const auto& trace = examination.trace;
  if (!trace || !trace->complete() || examination.check.verified) return failures;
  const std::vector<std::size_t> full = full_outputs(examination);
  for (const std::size_t buffer : outputs) {
    // Atomics land where the data sends them, so a smaller input may miss some elements.
    const bool scattered =
        trace->arrays[buffer].read && trace->counters[Flow::GlobalAtomic].requests > 0;
    if (!scattered && std::ranges::count(full, buffer) == 0)
      failures.push_back(unwritten_finding(trace->arrays[buffer], Severity::Error));
  }
  return failures;
}

bool same_launch(const Plan& one, const Plan& other) {
  return one.grid == other.grid &&
         std::ranges::equal(one.buffers, other.buffers, {}, &PlannedBuffer::tensor,
                            &PlannedBuffer::tensor) &&
         std::ranges::equal(one.arguments, other.arguments, {}, &PlannedArgument::value,
                            &PlannedArgument::value);
}

}  // namespace

Result<std::vector<SizeTrial>> try_awkward_sizes(const Document& document, const Gpu& gpu,
                                                 std::size_t launch, Compiler& compiler,
                                                 const std::stop_token& stop,
                                                 const BlockProgress& progress) {
  // A file holds the answer for one shape only.
  Document varied = document;
  for (Launch& each : varied.launches) each.expected.clear();
  ASSIGN_OR_RETURN(Examination usual, examine(varied, gpu, launch, compiler, {}, stop));
  const Plan plan = usual.plan;
  const std::vector<Count> tiles = tiles_of(usual.document.kernel.value_or(Kernel{}), plan);
  if (!plan.shape.empty() && usual.trace && usual.trace->estimated) {
    // A sample cannot show which outputs are written in full, but a shape of whole tiles can.
    varied.shape = joined(Axes(plan.shape.size(), tiles.back()), " x ");
    usual = examine(varied, gpu, launch, compiler, {}, stop).value_or(Examination{});
  }
  const std::vector<std::size_t> outputs = full_outputs(usual);

  const std::vector<Axes> shapes =
      plan.shape.empty() ? std::vector<Axes>{} : awkward_shapes(plan.shape.size(), tiles);
  std::vector<SizeTrial> trials;
  std::string obstacle =
      "Name its sizes as axes of the shape, and write the arguments and the grid as formulas over "
      "them.";
  for (std::size_t i = 0; i < shapes.size() && (trials.empty() || trials.back().failures.empty());
       ++i) {
    if (progress) progress(static_cast<Count>(i), std::ssize(shapes));
    varied.shape = joined(shapes[i], " x ");
    // A formula such as N - 2 rules some sizes out.
    const auto draft = draft_plan(varied, gpu, launch);
    if (!draft) obstacle = draft.error().message;
    if (!draft || same_launch(*draft, plan)) continue;
    ASSIGN_OR_RETURN(const Examination tried, examine(varied, gpu, launch, compiler, {}, stop));
    trials.push_back({varied.shape, failures_of(tried, outputs)});
  }
  if (trials.empty())
    return bad_input("The launch cannot take another shape. " + obstacle, "shape");
  return trials;
}

}  // namespace gridlens
