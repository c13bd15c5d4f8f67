#include "core/launch/mapping.h"

#include <algorithm>

#include <fmt/format.h>

namespace gridlens {
namespace {

std::string linear_index(Arithmetic& arithmetic, const std::string& name, Dim3 extent) {
  const std::string index = name + "Idx";
  if (extent.rank() == 1) return index + ".x";
  const std::string outer = extent.rank() == 2
                                ? index + ".y"
                                : fmt::format("({} + {}.y)", times(index + ".z", extent.y), index);
  arithmetic.lines.push_back({name, fmt::format("{} + {}.x", times(outer, extent.x), index)});
  return name;
}

}  // namespace

Stack stack_of(const Axes& lengths) {
  Stack stack;
  for (const Count length : lengths) {
    stack = {(Checked(stack.planes) * stack.rows).saturated(), stack.cols, length};
  }
  return stack;
}

Mapping::Mapping(Geometry geometry, Stack stack)
    : geometry_(std::move(geometry)),
      stack_(stack),
      elements_(stack_of(geometry_.lengths).elements()),
      blocks_(geometry_.grid.volume()) {}

std::optional<Count> Mapping::element_at(const Cell& cell) const {
  if (!Dim3{stack_.cols, stack_.rows, stack_.planes}.holds({cell.col, cell.row, cell.plane}))
    return {};
  const Count row_start = (cell.plane * stack_.rows + cell.row) * stack_.cols;
  if (cell.col >= elements_ - row_start) return {};
  return row_start + cell.col;
}

Cell Mapping::cell_of_element(Count element) const {
  const Count row = element / stack_.cols;
  const Count plane = std::min(row / stack_.rows, stack_.planes - 1);
  return {plane, row - plane * stack_.rows, element % stack_.cols};
}

Regions Mapping::body(Count plane) const {
  if (plane >= stack_.planes) return {};
  return leading_cells(elements_ / stack_.planes, stack_.cols);
}

Region Mapping::bounds(Count plane) const {
  Region all{0, 0, 1, 1};
  for (const Regions& regions : {body(plane), reach(plane)}) {
    for (const Region& region : regions) {
      all.right = std::max(all.right, region.right);
      all.bottom = std::max(all.bottom, region.bottom);
    }
  }
  return all;
}

Division Mapping::by_passes(Count /*plane*/) const {
  return {.unit_width = max_count, .unit_height = max_count};
}

std::string Mapping::linear_block(Arithmetic& arithmetic) const {
  return linear_index(arithmetic, "block", geometry_.grid);
}

std::string Mapping::linear_thread(Arithmetic& arithmetic) const {
  return linear_index(arithmetic, "thread", geometry_.block);
}

}  // namespace gridlens
