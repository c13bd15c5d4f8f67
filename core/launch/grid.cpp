#include "core/launch/grid.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <vector>

namespace gridlens {
namespace {

/// A grid of exactly `blocks` blocks.
std::optional<Dim3> exact_grid(Count blocks, Dim3 limit) {
  std::vector<Count> divisors;
  for (Count d = 1; d <= std::max(limit.y, limit.z); ++d) {
    if (blocks % d == 0) divisors.push_back(d);
  }
  for (const Count z : divisors) {
    const Count rest = blocks / z;
    for (auto y = std::ranges::lower_bound(divisors, ceil_div(rest, limit.x)); y != divisors.end();
         ++y) {
      const Dim3 grid{rest / *y, *y, z};
      if (rest % *y == 0 && grid.fits(limit)) return grid;
    }
  }
  return {};
}

}  // namespace

Dim3 spilled_grid(Count blocks, Dim3 limit) {
  const Count rows = ceil_div(blocks, limit.x);
  return {std::min(blocks, limit.x), std::min(rows, limit.y), ceil_div(rows, limit.y)};
}

Dim3 balanced_grid(Count blocks, Dim3 limit) {
  Dim3 best = spilled_grid(blocks, limit);
  if (blocks <= limit.x || !best.fits(limit)) return best;

  // With many (y, z) to choose from, a count just above `blocks` factors into a grid. Near the
  // limit such counts are far apart, but then there are few (y, z), and all can be tried.
  constexpr Count few = 2'000'000;
  constexpr Count most_factorings = 96;
  const Count rows = ceil_div(blocks, limit.x);
  const Count least_z = best.z;
  if ((limit.y - ceil_div(rows, limit.z) + 1) * (limit.z - least_z + 1) > few) {
    for (Count spare = 0; spare < std::min(best.volume() - blocks, most_factorings); ++spare) {
      if (const auto grid = exact_grid(blocks + spare, limit)) return *grid;
    }
  }
  Count tries = 0;
  for (Count z = least_z; z <= limit.z && best.volume() > blocks && tries <= few; ++z) {
    for (Count y = ceil_div(rows, z); y <= limit.y; ++y, ++tries) {
      const Dim3 grid{ceil_div(blocks, y * z), y, z};
      if (grid.volume() < best.volume()) best = grid;
    }
  }
  return best;
}

Dim3 folded_grid(Dim3 tiles, Dim3 limit, bool balanced) {
  if (tiles.fits(limit)) return tiles;
  const Count rows = tiles.y * tiles.z;
  if (tiles.x > limit.x || rows > limit.y * limit.z) {
    return balanced ? balanced_grid(tiles.volume(), limit) : spilled_grid(tiles.volume(), limit);
  }
  if (balanced) {
    const Dim3 rest = balanced_grid(rows, {limit.y, limit.z, 1});
    return {tiles.x, rest.x, rest.y};
  }
  const Count z = ceil_div(rows, limit.y);
  return {tiles.x, ceil_div(rows, z), z};
}

Dim3 shrunk_block(Dim3 block, Count threads) {
  block.x = std::clamp<Count>(block.x, 1, threads);
  block.y = std::clamp<Count>(block.y, 1, threads / block.x);
  block.z = std::clamp<Count>(block.z, 1, threads / (block.x * block.y));
  return block;
}

Dim3 resized_block(Dim3 block, Count threads) {
  if (block.rank() == 1) return {threads, 1, 1};
  const Count x = threads % std::max<Count>(block.x, 1) == 0 ? std::max<Count>(block.x, 1)
                                                             : std::gcd(threads, warp_size);
  const Count z = std::gcd(threads / x, std::max<Count>(block.z, 1));
  return {x, threads / x / z, z};
}

}  // namespace gridlens
