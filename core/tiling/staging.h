#pragma once

#include "core/tiling/split.h"

// Tiles that a block stages in shared memory.

namespace gridlens {

/// C = A x B, where each block computes a tile of C from strips of A and B, `depth` along K at a
/// time.
struct MatrixProduct {
  Count k = 0;
  Count depth = 8;
  Count stages = 1;  ///< Copies of both tiles, for loading while computing.
  Tile block;
  Tile thread;
  Count element_bytes = 4;

  [[nodiscard]] Count steps() const { return ceil_div(k, depth); }
  [[nodiscard]] Count shared_bytes() const {
    return ((Checked(block.rows) + block.cols) * depth * stages * element_bytes).saturated();
  }
  /// A tile of h x w does 2hw FLOPs for every h + w elements that it reads.
  [[nodiscard]] double flops_per_byte(Tile tile) const {
    return 2 * real(tile.rows) * real(tile.cols) /
           ((real(tile.rows) + real(tile.cols)) * real(element_bytes));
  }
  /// For the thread's sums and for one column of A and one row of B.
  [[nodiscard]] Count least_registers() const {
    return (thread.area() + thread.rows + thread.cols) * ceil_div(element_bytes, 4);
  }
};

/// Each element needs its neighbours, so a block loads a halo around its tile.
struct Stencil {
  Tile halo;  ///< On each side.
  Tile block;
  Count element_bytes = 4;

  [[nodiscard]] Tile loaded() const {
    return {(Checked(block.rows) + 2 * halo.rows).saturated(),
            (Checked(block.cols) + 2 * halo.cols).saturated()};
  }
  [[nodiscard]] Count shared_bytes() const {
    return (Checked(loaded().area()) * element_bytes).saturated();
  }
  /// Elements loaded beyond the tile's own, as a fraction of those.
  [[nodiscard]] double overhead() const {
    return ratio(loaded().area() - block.area(), block.area());
  }
};

}  // namespace gridlens
