#include "core/trace/sample.h"

#include <algorithm>
#include <array>

namespace gridlens {
namespace {

struct AxisPick {
  Count index = 0;
  double weight = 1;
};

/// `count` indices along an axis of `length`.
std::vector<AxisPick> picks_along(Count length, Count count) {
  if (count == 1) return {{0, real(length)}};
  if (count == 2) return {{0, real(length - 1)}, {length - 1}};
  std::vector<AxisPick> picks{{0}};
  const Count inner = count - 2;
  for (Count i = 0; i < inner; ++i) {
    const Count start = 1 + (length - 2) * i / inner;
    const Count end = 1 + (length - 2) * (i + 1) / inner;
    // The outer ones lie next to the ends, since neighbours are the likeliest to overlap.
    Count index = (start + end) / 2;
    if (inner > 1 && (i == 0 || i == inner - 1)) index = i == 0 ? start : end - 1;
    picks.push_back({index, real(end - start)});
  }
  picks.push_back({length - 1});
  return picks;
}

}  // namespace

BlockSample sample_of(Dim3 grid, Count most) {
  const auto lengths = grid.axes();
  std::array<Count, 3> counts{1, 1, 1};
  for (bool grew = true; grew;) {
    grew = false;
    for (std::size_t axis = 0; axis < counts.size(); ++axis) {
      const Count larger = counts[0] * counts[1] * counts[2] / counts[axis] * (counts[axis] + 1);
      if (counts[axis] == lengths[axis] || larger > most) continue;
      ++counts[axis];
      grew = true;
    }
  }
  BlockSample sample;
  for (const AxisPick& z : picks_along(grid.z, counts[2])) {
    for (const AxisPick& y : picks_along(grid.y, counts[1])) {
      for (const AxisPick& x : picks_along(grid.x, counts[0])) {
        sample.blocks.push_back(grid.linear({x.index, y.index, z.index}));
        sample.weights.push_back(x.weight * y.weight * z.weight);
      }
    }
  }
  return sample;
}

}  // namespace gridlens
