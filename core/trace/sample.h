#pragma once

#include <vector>

#include "core/math/dim3.h"

namespace gridlens {

struct BlockSample {
  std::vector<Count> blocks;  ///< In order.
  /// How many blocks each stands for. They add up to the grid.
  std::vector<double> weights;
};

/// At most `most` blocks. Where there is room they are the first, the last and some inner ones
/// along each axis, since blocks on an edge often do less than the others.
[[nodiscard]] BlockSample sample_of(Dim3 grid, Count most);

}  // namespace gridlens
