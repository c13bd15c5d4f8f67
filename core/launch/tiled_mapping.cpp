#include "core/launch/tiled_mapping.h"

#include <algorithm>

#include <fmt/format.h>

namespace gridlens {

Dim3 TiledMapping::tiles_for(const Stack& stack, Dim3 tile) {
  return {ceil_div(stack.cols, tile.x), ceil_div(stack.rows, tile.y),
          ceil_div(stack.planes, tile.z)};
}

TiledMapping::TiledMapping(const Geometry& geometry, Deal across, Deal down, bool folded)
    : Mapping(geometry, stack_of(geometry.lengths)),
      across_(across),
      down_(down),
      folded_(folded),
      tile_{across.size(), down.size(), geometry.block.z},
      tiles_(folded ? tiles_for(stack(), tile_) : geometry.grid) {
  if (!folded) return;
  // The blocks to spare go on along the outermost axis.
  if (tiles_.z == 1) tiles_.y = ceil_div(blocks(), tiles_.x);
  tiles_.z = ceil_div(blocks(), tiles_.x * tiles_.y);
}

Cell TiledMapping::cell_of(const Slot& slot) const {
  const Dim3 tile = tiles_.index_of(slot.block);
  const Dim3 thread = geometry().block.index_of(slot.thread);
  return {tile.z * tile_.z + thread.z,
          tile.y * tile_.y + down_.position(thread.y, slot.item / across_.items),
          tile.x * tile_.x + across_.position(thread.x, slot.item % across_.items)};
}

std::optional<Slot> TiledMapping::slot_at(const Cell& cell) const {
  if (cell.col < 0 || cell.row < 0 || cell.plane < 0) return {};
  const Dim3 tile{cell.col / tile_.x, cell.row / tile_.y, cell.plane / tile_.z};
  if (!tiles_.holds(tile) || tiles_.linear(tile) >= blocks()) return {};
  const Count col = cell.col % tile_.x;
  const Count row = cell.row % tile_.y;
  const Dim3 thread{across_.thread_at(col), down_.thread_at(row), cell.plane % tile_.z};
  return Slot{tiles_.linear(tile), geometry().block.linear(thread), 0,
              down_.item_at(row) * across_.items + across_.item_at(col)};
}

Stack TiledMapping::covered() const {
  return {std::min(stack().planes, tiles_.z * tile_.z), std::min(stack().rows, tiles_.y * tile_.y),
          std::min(stack().cols, tiles_.x * tile_.x)};
}

Count TiledMapping::busy_threads() const {
  const Stack part = covered();
  return part.planes * down_.busy_threads(part.rows) * across_.busy_threads(part.cols);
}

Count TiledMapping::covered_elements() const { return covered().elements(); }

Arithmetic TiledMapping::arithmetic() const {
  Arithmetic result;
  std::array<std::string, 3> tile{"blockIdx.x", "blockIdx.y", "blockIdx.z"};
  if (folded_) {
    const std::string block = linear_block(result);
    tile = {"tile_x", "tile_y", "tile_z"};
    result.lines.push_back({tile[0], fmt::format("{}%{}", block, tiles_.x)});
    result.lines.push_back({tile[1], fmt::format("{}/{}", block, tiles_.x)});
    if (tiles_.z > 1) result.lines.back().formula += fmt::format("%{}", tiles_.y);
    if (sheets() > 1)
      result.lines.push_back({tile[2], fmt::format("{}/{}", block, tiles_.x * tiles_.y)});
  }
  const bool both = across_.items > 1 && down_.items > 1;
  const std::string item_x = both ? fmt::format("(item%{})", across_.items) : "item";
  const std::string item_y = both ? fmt::format("(item/{})", across_.items) : "item";
  result.lines.push_back(
      {"col", times(tile[0], tile_.x) + " + " + across_.formula("threadIdx.x", item_x)});
  result.lines.push_back(
      {"row", times(tile[1], tile_.y) + " + " + down_.formula("threadIdx.y", item_y)});

  const std::size_t rank = geometry().lengths.size();
  if (sheets() > 1) {
    result.lines.push_back(
        {"plane", tile_.z == 1 ? tile[2] : times(tile[2], tile_.z) + " + threadIdx.z"});
    result.coordinates.push_back(
        {"plane", rank > 2 ? rank - 2 : 0, stack().planes, tiles_.z * tile_.z});
  }
  result.coordinates.push_back({"row", rank > 1 ? 1U : 0U, stack().rows, tiles_.y * tile_.y});
  result.coordinates.push_back({"col", rank > 0 ? 1U : 0U, stack().cols, tiles_.x * tile_.x});
  return result;
}

Count TiledMapping::sheets() const { return std::max(stack().planes, tiles_.z * tile_.z); }

Regions TiledMapping::reach(Count plane) const {
  const Count layer = plane / tile_.z;
  if (layer >= tiles_.z) return {};
  const Count per_layer = tiles_.x * tiles_.y;
  Regions regions = leading_cells(std::min(per_layer, blocks() - layer * per_layer), tiles_.x);
  for (Region& region : regions) {
    region = {0, region.top * tile_.y, region.right * tile_.x, region.bottom * tile_.y};
  }
  return regions;
}

Division TiledMapping::by_blocks(Count plane, Count blocks) const {
  return {.unit_width = tile_.x,
          .unit_height = tile_.y,
          .across = tiles_.x,
          .first_unit = std::min(plane / tile_.z, tiles_.z - 1) * tiles_.x * tiles_.y,
          .period = blocks};
}

}  // namespace gridlens
