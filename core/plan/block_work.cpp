#include "core/plan/block_work.h"

#include <bit>

#include <fmt/format.h>

#include "core/launch/grid.h"

namespace gridlens {
namespace {

constexpr Count widest_access_bytes = 16;

Result<MappingKind> read_kind(const Launch& launch, bool several_axes) {
  ASSIGN_OR_RETURN(const auto choice, choose("mapping", launch.mapping, mapping_names()));
  const bool has_tile = given(launch.tile) || given(launch.thread_tile);
  if (!choice) return has_tile || several_axes ? MappingKind::Tiled : MappingKind::Flat;
  const auto kind = static_cast<MappingKind>(*choice);
  if (has_tile && kind != MappingKind::Tiled) {
    return bad_input(fmt::format("A tile needs the tiled mapping, and this launch has the {} one.",
                                 mapping_name(kind)),
                     given(launch.tile) ? "tile" : "thread-tile");
  }
  return kind;
}

Result<Tile> read_tile(std::string_view field, const std::string& text, Reader& reader) {
  ASSIGN_OR_RETURN(const auto sides, reader.list(field, text, {1, max_tile_side}));
  if (sides.size() != 2)
    return bad_input("A tile has a height and a width, as in 64 x 32.", std::string(field));
  return Tile{sides[0], sides[1]};
}

Result<> read_items(const Launch& launch, BlockWork& work, Reader& reader) {
  const Count element_bytes = reader.names.at("element_bytes");
  ASSIGN_OR_RETURN(work.vector, reader.number_or(1, "vector", launch.vector, {1, max_tile_side}));
  const Count width = work.vector * element_bytes;
  if (work.vector > 1 &&
      (width > widest_access_bytes || !std::has_single_bit(static_cast<std::uint64_t>(width)))) {
    return bad_input(
        fmt::format("{} of {} make an access of {} bytes, and an access has 1, 2, 4, 8 or 16.",
                    counted(work.vector, "element"), counted(element_bytes, "byte"), width),
        "vector");
  }
  ASSIGN_OR_RETURN(work.items, reader.number_or(1, "items", launch.items, {1, max_tile_side}));
  ASSIGN_OR_RETURN(const auto tuned, choose("items-for", launch.items_for, {"4", "pair", "8"}));
  if (tuned) work.items = scaled_items(work.items, static_cast<TunedFor>(*tuned), element_bytes);
  if (work.items == 1) work.items = work.vector;
  if (work.items % work.vector != 0) {
    return bad_input(fmt::format("{} per thread do not make whole vectors of {}. Use {} items.",
                                 counted(work.items, "item"), work.vector,
                                 round_up(work.items, work.vector).saturated()),
                     "vector");
  }
  return {};
}

/// Without a typed tile, the block and the items make one.
Result<> read_tiling(const Launch& launch, BlockWork& work, Reader& reader) {
  Tiling tiling;
  if (given(launch.thread_tile)) {
    ASSIGN_OR_RETURN(const Tile thread, read_tile("thread-tile", launch.thread_tile, reader));
    if (thread.cols % work.vector != 0 || thread.area() > max_tile_side) {
      return bad_input(
          fmt::format("A thread tile needs a width that the vector of {} divides, and at most {}.",
                      work.vector, counted(max_tile_side, "element")),
          "thread-tile");
    }
    tiling.thread = thread;
    work.items = thread.area();
  }
  if (!given(launch.tile)) {
    const Tile thread = tiling.thread.value_or(
        launch.wide ? Tile{1, work.items} : Tile{work.items / work.vector, work.vector});
    tiling.thread = thread;
    tiling.block = {(Checked(work.block.y) * thread.rows).saturated(),
                    (Checked(work.block.x) * thread.cols).saturated()};
  } else {
    ASSIGN_OR_RETURN(tiling.block, read_tile("tile", launch.tile, reader));
  }
  tiling.splits = splits_of(tiling.block, work.items);
  std::erase_if(tiling.splits, [&](Tile split) { return split.cols % work.vector != 0; });
  if (given(launch.tile)) {
    if (given(launch.block))
      reader.readings.push_back(
          {"block", "The tile sets the block, so the typed one is not used."});
    if (!tiling.thread && !tiling.splits.empty())
      tiling.thread = launch.wide ? tiling.splits.back() : tiling.splits.front();
    if (std::ranges::find(tiling.splits, tiling.thread) == tiling.splits.end())
      tiling.thread.reset();
    if (tiling.thread)
      work.block = {tiling.block.cols / tiling.thread->cols,
                    tiling.block.rows / tiling.thread->rows, 1};
  }
  work.tiling = std::move(tiling);
  return {};
}

}  // namespace

const std::vector<std::string>& mapping_names() {
  static const std::vector<std::string> names{"flat", "grid-stride", "tiled", "row"};
  return names;
}

Result<BlockWork> plan_block_work(const Launch& launch, const std::optional<NdRange>& range,
                                  const Architecture& architecture, Reader& reader) {
  BlockWork work{.block = {suggested_block(architecture.max_threads_per_block), 1, 1},
                 .blocked = launch.blocked};
  const auto rank = reader.names.find("rank");
  const bool stages_a_tile = given(launch.matmul) ||
                             (given(launch.halo) && rank != reader.names.end() && rank->second > 1);
  if (stages_a_tile) work.block = given(launch.matmul) ? Dim3{16, 16, 1} : Dim3{32, 8, 1};
  if (range) {
    if (given(launch.tile))
      return bad_input("A tile sets the block, and so do work sizes. Give one of them.", "tile");
    work.block = range->local;
  } else if (given(launch.local) && !is_nil(launch.local)) {
    ASSIGN_OR_RETURN(work.block, reader.dim3("local", launch.local));
  } else if (given(launch.block)) {
    ASSIGN_OR_RETURN(work.block, reader.dim3("block", launch.block));
  }
  ASSIGN_OR_RETURN(work.kind, read_kind(launch, stages_a_tile || work.block.rank() > 1 ||
                                                    (range && range->global.rank() > 1)));
  RETURN_IF_ERROR(read_items(launch, work, reader));
  if (work.kind == MappingKind::Tiled) {
    RETURN_IF_ERROR(read_tiling(launch, work, reader));
  }
  if (!(Checked(work.block.x) * work.block.y * work.block.z * work.items).value()) {
    return bad_input(
        fmt::format("A block of {} threads does not fit in 64 bits.", extent_text(work.block)),
        "block");
  }
  reader.names["block_x"] = work.block.x;
  reader.names["block_y"] = work.block.y;
  reader.names["block_z"] = work.block.z;
  reader.names["threads"] = work.block.volume();
  reader.names["items"] = work.items;
  reader.names["vector"] = work.vector;
  reader.names["items_x"] = work.thread_tile().cols;
  reader.names["items_y"] = work.thread_tile().rows;
  reader.names["blocked"] = work.blocked ? 1 : 0;
  return work;
}

}  // namespace gridlens
