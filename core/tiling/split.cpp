#include "core/tiling/split.h"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

namespace gridlens {
namespace {

/// Ascending.
std::vector<Count> divisors_of(Count value) {
  std::vector<Count> result;
  for (Count d = 1; d <= value / d; ++d) {
    if (value % d != 0) continue;
    result.push_back(d);
    if (d != value / d) result.push_back(value / d);
  }
  std::ranges::sort(result);
  return result;
}

}  // namespace

std::vector<Tile> splits_of(Tile block, Count items) {
  std::vector<Tile> splits;
  for (const Count rows : divisors_of(std::gcd(block.rows, items))) {
    if (block.cols % (items / rows) == 0) splits.push_back({rows, items / rows});
  }
  std::ranges::reverse(splits);
  return splits;
}

std::vector<Count> nearest_splittable(Tile block, Count items) {
  const std::vector<Count> all = divisors_of(block.area());
  std::vector<Count> result;
  const auto below = std::ranges::lower_bound(all, items);
  const auto above = std::ranges::upper_bound(all, items);
  if (below != all.begin()) result.push_back(*(below - 1));
  if (above != all.end()) result.push_back(*above);
  return result;
}

std::string tile_text(Tile tile) { return fmt::format("{} × {}", tile.rows, tile.cols); }

Count scaled_items(Count items, TunedFor tuned, Count element_bytes) {
  const Count bytes = items * (tuned == TunedFor::FourBytes ? 4 : 8);
  const Count scaled =
      tuned == TunedFor::EightBytes ? ceil_div(bytes, element_bytes) : bytes / element_bytes;
  return std::clamp<Count>(scaled, 1, items);
}

}  // namespace gridlens
