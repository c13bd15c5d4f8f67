#include "core/memory/shared_tile.h"

#include <algorithm>
#include <bit>

namespace gridlens {

WarpAccess SharedTile::access() const {
  WarpAccess result{.width = element_bytes, .space = Space::Shared, .store = store};
  for (Count lane = 0; lane < warp_size; ++lane) {
    if (const auto& place = lanes.at(lane)) result.set(lane, address(*place));
  }
  return result;
}

Count SharedTile::ways() const {
  Count worst = 1;
  for (const BankGroup& group : bank_groups(access())) worst = std::max(worst, group.wavefronts());
  return worst;
}

std::optional<Count> least_padding(SharedTile tile) {
  tile.swizzle = {};
  // A whole turn of the banks brings every row back to where it started.
  for (tile.padding = 0; tile.padding * tile.element_bytes <= bank_count * bank_bytes;
       ++tile.padding) {
    if (!tile.conflicts()) return tile.padding;
  }
  return {};
}

std::optional<Swizzle> simplest_swizzle(SharedTile tile) {
  tile.padding = 0;
  tile.swizzle = {};
  // Only the bits that choose the bank are worth changing, and each halves a conflict at best.
  const auto log2_of = [](Count value) {
    return static_cast<Count>(std::bit_width(static_cast<std::uint64_t>(value - 1)));
  };
  const Count lowest = log2_of(std::max<Count>(bank_bytes / tile.element_bytes, 1));
  const Count highest = log2_of(bank_count * bank_bytes / tile.element_bytes);
  if (!tile.conflicts()) return tile.swizzle;
  for (Count bits = log2_of(tile.ways()); bits <= highest - lowest; ++bits) {
    for (Count base = highest - bits; base >= lowest; --base) {
      for (Count shift = bits; base + shift < log2_of(tile.tile.area()); ++shift) {
        tile.swizzle = {bits, base, shift};
        if (tile.swizzle.permutes(tile.tile.area()) && !tile.conflicts()) return tile.swizzle;
      }
    }
  }
  return {};
}

}  // namespace gridlens
