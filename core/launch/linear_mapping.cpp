#include "core/launch/linear_mapping.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <fmt/format.h>

namespace gridlens {

Stack wrapped_stack(const Axes& lengths, Count per_block) {
  const Stack stack = stack_of(lengths);
  if (lengths.size() >= 2) return stack;
  const double ideal =
      std::max(std::sqrt(real(std::max(stack.cols, per_block)) * 1.5), real(warp_size));
  Count width = per_block;
  while (real(width) * std::numbers::sqrt2 < ideal) width *= 2;
  while (real(width) > ideal * std::numbers::sqrt2 && width % (2 * warp_size) == 0) width /= 2;
  if (real(width) > 2 * ideal) width = warp_size * std::llround(ideal / warp_size);
  return {1, ceil_div(stack.cols, width), width};
}

LinearMapping::LinearMapping(const Geometry& geometry, Deal deal, bool loops)
    : Mapping(geometry, wrapped_stack(geometry.lengths, deal.size())),
      deal_(deal),
      loops_(loops),
      stride_(blocks() * deal.size()),
      passes_(loops ? ceil_div(elements(), stride_) : 1) {}

Cell LinearMapping::cell_of(const Slot& slot) const {
  return cell_of_element(slot.pass * stride_ + slot.block * deal_.size() +
                         deal_.position(slot.thread, slot.item));
}

std::optional<Slot> LinearMapping::slot_at(const Cell& cell) const {
  const bool last = cell.plane == stack().planes - 1;
  if (!Dim3{stack().cols, last ? max_count : stack().rows, stack().planes}.holds(
          {cell.col, cell.row, cell.plane}))
    return {};
  const Count index =
      (Checked(cell.row) * stack().cols + first_of(cell.plane) + cell.col).saturated();
  const Count pass = index / stride_;
  if (pass >= passes_) return {};
  const Count in_pass = index - pass * stride_;
  const Count position = in_pass % deal_.size();
  return Slot{in_pass / deal_.size(), deal_.thread_at(position), pass, deal_.item_at(position)};
}

Count LinearMapping::busy_threads() const {
  return deal_.busy_threads(std::min(elements(), stride_));
}

Count LinearMapping::covered_elements() const {
  return loops_ ? elements() : std::min(elements(), stride_);
}

Arithmetic LinearMapping::arithmetic() const {
  Arithmetic result;
  const std::string block = linear_block(result);
  const std::string thread = linear_thread(result);
  const std::string loop = loops_ ? times("pass", stride_) + " + " : "";
  result.lines.push_back({"i", fmt::format("{}{} + {}", loop, times(block, deal_.size()),
                                           deal_.formula(thread, "item"))});
  result.coordinates = {
      {"i", geometry().lengths.size(), elements(), reached(), loops_ ? stride_ : 0}};
  return result;
}

Count LinearMapping::reached() const {
  // After the first pass, a block with nothing left to do has left the loop.
  return passes_ > 1 ? round_up(elements(), deal_.size()).saturated() : stride_;
}

Regions LinearMapping::reach(Count plane) const {
  const Count end = reached();
  const bool last = plane == stack().planes - 1;
  return leading_cells((last ? end : std::min(end, first_of(plane + 1))) - first_of(plane),
                       stack().cols);
}

Division LinearMapping::by_blocks(Count plane, Count blocks) const {
  return {.across = stack().cols,
          .first_unit = first_of(plane),
          .period = std::min(blocks, this->blocks()) * deal_.size(),
          .restart = passes_ > 1 ? stride_ : max_count};
}

Division LinearMapping::by_passes(Count plane) const {
  return {.across = stack().cols, .first_unit = first_of(plane), .period = stride_};
}

}  // namespace gridlens
