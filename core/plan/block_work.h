#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "core/document/document.h"
#include "core/launch/deal.h"
#include "core/launch/nd_range.h"
#include "core/plan/reader.h"
#include "core/tiling/split.h"

namespace gridlens {

enum class MappingKind : std::uint8_t { Flat, GridStride, Tiled, Row };

/// In the order of `MappingKind`.
[[nodiscard]] const std::vector<std::string>& mapping_names();
[[nodiscard]] inline const std::string& mapping_name(MappingKind kind) {
  return mapping_names().at(static_cast<std::size_t>(kind));
}

struct Tiling {
  Tile block;
  std::optional<Tile> thread;  ///< None if the items do not divide the block's tile.
  std::vector<Tile> splits;
};

/// One block and its share of the work, which do not depend on the tensor's size.
struct BlockWork {
  MappingKind kind = MappingKind::Flat;
  Dim3 block;
  Count items = 1;
  Count vector = 1;
  bool blocked = false;
  std::optional<Tiling> tiling;  ///< For the tiled mapping.

  /// How `threads` threads share a line, each taking `count` items in accesses of `width`.
  [[nodiscard]] Deal deal(Count threads, Count count, Count width) const {
    return {threads, count, blocked ? count : width};
  }
  /// The thread tile; for the other mappings, one row of items.
  [[nodiscard]] Tile thread_tile() const {
    return tiling && tiling->thread ? *tiling->thread : Tile{1, items};
  }
  /// In the tiled mapping, how a tile's columns and its rows are dealt out.
  [[nodiscard]] Deal across() const { return deal(block.x, thread_tile().cols, vector); }
  [[nodiscard]] Deal down() const { return deal(block.y, thread_tile().rows, 1); }
  [[nodiscard]] bool tileable() const { return !tiling || tiling->thread; }
};

/// Defines `block_x`, `block_y`, `block_z`, `threads`, `items`, `vector`, `items_x`, `items_y` and
/// `blocked`.
[[nodiscard]] Result<BlockWork> plan_block_work(const Launch& launch,
                                                const std::optional<NdRange>& range,
                                                const Architecture& architecture, Reader& reader);

}  // namespace gridlens
