#include "core/launch/row_mapping.h"

#include <algorithm>

#include <fmt/format.h>

namespace gridlens {

RowMapping::RowMapping(const Geometry& geometry, Deal team)
    : Mapping(geometry, stack_of(geometry.lengths)),
      team_(team),
      teams_per_block_(threads_per_block() / team.threads) {}

Cell RowMapping::cell_of(const Slot& slot) const {
  const Count row = slot.block * teams_per_block_ + slot.thread / team_.threads;
  const Count plane = std::min(row / stack().rows, stack().planes - 1);
  return {plane, row - plane * stack().rows,
          slot.pass * team_.size() + team_.position(slot.thread % team_.threads, slot.item)};
}

std::optional<Slot> RowMapping::slot_at(const Cell& cell) const {
  const bool last = cell.plane == stack().planes - 1;
  if (!Dim3{passes() * team_.size(), last ? teams() : stack().rows, stack().planes}.holds(
          {cell.col, cell.row, cell.plane}))
    return {};
  const Count row = cell.plane * stack().rows + cell.row;
  if (row >= teams()) return {};
  const Count position = cell.col % team_.size();
  return Slot{row / teams_per_block_,
              row % teams_per_block_ * team_.threads + team_.thread_at(position),
              cell.col / team_.size(), team_.item_at(position)};
}

Count RowMapping::covered_rows() const { return std::min(teams(), stack().planes * stack().rows); }

Count RowMapping::busy_threads() const {
  return covered_rows() * team_.busy_threads(std::min(stack().cols, team_.size()));
}

Arithmetic RowMapping::arithmetic() const {
  Arithmetic result;
  std::string row = linear_block(result);
  std::string member = linear_thread(result);
  if (teams_per_block_ > 1) {
    row = fmt::format("{} + {}/{}", times(row, teams_per_block_), member, team_.threads);
    result.lines.push_back({"lane", fmt::format("{}%{}", member, team_.threads)});
    member = "lane";
  }
  result.lines.push_back({"row", row});
  result.lines.push_back(
      {"col", times("pass", team_.size()) + " + " + team_.formula(member, "item")});
  const std::size_t rank = geometry().lengths.size();
  result.coordinates = {
      {"row", rank > 0 ? rank - 1 : 0, stack().planes * stack().rows, teams()},
      {"col", rank > 0 ? 1U : 0U, stack().cols, passes() * team_.size(), team_.size()}};
  return result;
}

Regions RowMapping::reach(Count plane) const {
  Count rows = teams() - plane * stack().rows;
  if (plane < stack().planes - 1) rows = std::min(rows, stack().rows);
  if (rows <= 0) return {};
  return {{0, 0, passes() * team_.size(), rows}};
}

Division RowMapping::by_blocks(Count plane, Count blocks) const {
  return {.unit_width = max_count,
          .unit_height = teams_per_block_,
          .row_offset = plane * stack().rows,
          .period = blocks};
}

Division RowMapping::by_passes(Count /*plane*/) const {
  return {.unit_width = team_.size(), .unit_height = max_count, .across = passes()};
}

}  // namespace gridlens
