#include <algorithm>

#include <fmt/format.h>

#include "core/findings/rules.h"
#include "core/launch/grid.h"
#include "core/plan/grid_plan.h"

namespace gridlens {
namespace {

/// The first element in row-major order that no thread takes.
Count first_uncovered(const Plan& plan) {
  const Mapping& mapping = *plan.mapping;
  if (plan.work.kind != MappingKind::Tiled) {
    const auto axes = short_axes(plan);
    return axes ? axes->front().first_gap() : mapping.covered_elements();
  }
  const Region reached = mapping.reach(0).front();
  const Stack& stack = mapping.stack();
  if (reached.right < stack.cols) return reached.right;
  return reached.bottom < stack.rows ? reached.bottom * stack.cols : mapping.covered_elements();
}

void uncovered_elements(const Plan& plan, Findings& findings) {
  if (!plan.mapping || plan.mapping->covered_elements() == plan.mapping->elements()) return;
  const Count missed = plan.mapping->elements() - plan.mapping->covered_elements();
  findings.push_back(
      {"uncovered_elements",
       Severity::Error,
       "Some elements have no thread",
       fmt::format("A grid of {} leaves {} of {} untouched, from {} on. Round the grid up on each "
                   "axis, or loop.",
                   extent_text(plan.grid), grouped(missed),
                   counted(plan.mapping->elements(), "element"),
                   element_text(unravel(first_uncovered(plan), plan.tensor()->lengths()))),
       {computed_grid_fix()}});
}

void needs_guard(const Plan& plan, Findings& findings) {
  // A loop's own condition guards the index that it steps.
  if (!plan.mapping || (plan.work.kind == MappingKind::GridStride && plan.work.items == 1)) return;
  const Mapping& mapping = *plan.mapping;
  std::vector<std::string> overhangs;
  std::vector<std::string> tests;
  for (const Coordinate& coordinate : mapping.arithmetic().coordinates) {
    const Count beyond = coordinate.reach - coordinate.limit;
    const bool looped =
        plan.work.kind == MappingKind::Row && coordinate.name == "col" && plan.work.items == 1;
    if (beyond <= 0 || looped) continue;
    const std::string noun = replaced(replaced(coordinate.name, "col", "column"), "plane", "slice");
    overhangs.push_back(counted(beyond, noun == "i" ? "element" : noun));
    tests.push_back(fmt::format("{} < {}", coordinate.name, coordinate.limit));
  }
  if (tests.empty()) return;
  const double idle = ratio(plan.idle_threads().value_or(0), plan.total_threads);
  findings.push_back({"needs_guard", Severity::Note, "The kernel needs a guard",
                      fmt::format("The launch overhangs the tensor by {}. Test {}.{}",
                                  listed(overhangs, "and"), listed(tests, "and"),
                                  idle > 0.5 && plan.grid.volume() > 1
                                      ? " " + percent(idle) +
                                            " of the threads are idle; a launch shaped more like "
                                            "the tensor would waste fewer."
                                      : "")});
}

void local_does_not_divide(const Plan& plan, Findings& findings) {
  if (!plan.typed_range || plan.typed_range->divides() || plan.grid.volume() == 0) return;
  const NdRange& range = *plan.typed_range;
  std::vector<std::string> remainders;
  for (std::size_t axis = 0; axis < range.rank; ++axis) {
    const Count global = range.global.axes().at(axis);
    const Count local = range.local.axes().at(axis);
    if (global % local != 0)
      remainders.push_back(fmt::format("{} / {} leaves {}", global, local, global % local));
  }
  const Architecture& limits = plan.gpu.architecture;
  const std::string local = range_text(range.local, range.rank);
  const std::string global = range_text(nd_range_of(plan.grid, range.local).global, range.rank);
  const std::string dividing = range_text(
      dividing_local(range.global, suggested_block(limits.max_threads_per_block), limits.max_block),
      range.rank);
  const bool allowed = plan.inputs.non_uniform;
  const bool leaves_gaps = allowed && plan.mapping && !short_axes(plan);
  const Severity if_allowed = leaves_gaps ? Severity::Warning : Severity::Note;
  findings.push_back(
      {"local_does_not_divide",
       allowed ? if_allowed : Severity::Error,
       "The local size does not divide",
       fmt::format("{}. {}{}", listed(remainders, "and"),
                   allowed ? "The last work-groups are smaller, which takes OpenCL "
                             "2.0 and a device that supports it."
                           : "OpenCL 1.2 and SYCL refuse that; from OpenCL 2.0 the "
                             "last work-group may be smaller.",
                   leaves_gaps ? " This mapping counts on full groups, and so do the figures here: "
                                 "what the missing work-items would take is left undone."
                               : ""),
       {{"Round up to " + global, {{"global", global}, {"local", local}}},
        {"Use a local size of " + dividing,
         {{"global", range_text(range.global, range.rank)}, {"local", dividing}}}}});
}

std::string why_not_tileable(const Plan& plan, Tile block) {
  const Count items = plan.work.items;
  if (given(plan.inputs.thread_tile))
    return fmt::format("Thread tiles of {} do not fit evenly into a tile of {}.",
                       in_quotes(plan.inputs.thread_tile), tile_text(block));
  if (block.area() % items == 0)
    return fmt::format("No split of {} into {} has rows of whole vectors of {}.", tile_text(block),
                       counted(items, "item"), plan.work.vector);
  return fmt::format("{} does not divide {} = {}.", items, tile_text(block), grouped(block.area()));
}

void not_tileable(const Plan& plan, Findings& findings) {
  if (!plan.work.tiling || plan.work.tileable()) return;
  const Tile block = plan.work.tiling->block;
  Finding finding{"not_tileable", Severity::Error, "The tile cannot be split",
                  why_not_tileable(plan, block)};
  std::vector<Count> counts = nearest_splittable(block, plan.work.items);
  if (block.area() % plan.work.items == 0) {
    counts = {plan.work.items};
  } else {
    finding.message +=
        fmt::format(" The nearest item counts that do: {}.", joined(counts, " and "));
  }
  for (const Count items : counts) {
    finding.fixes.push_back(
        {"Use " + counted(items, "item"),
         {{"items", std::to_string(items)}, {"items-for", ""}, {"thread-tile", ""}}});
  }
  if (plan.work.vector > 1) {
    finding.fixes.push_back({"Drop the vectors", finding.fixes.front().settings});
    finding.fixes.back().settings.push_back({"vector", ""});
  }
  findings.push_back(std::move(finding));
}

}  // namespace

Findings coverage_findings(const Plan& plan) {
  return apply_rules(
      plan, {not_tileable, local_does_not_divide, uncovered_elements, index_overflow, needs_guard});
}

}  // namespace gridlens
