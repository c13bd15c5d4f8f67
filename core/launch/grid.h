#pragma once

#include "core/hardware/gpu.h"
#include "core/math/dim3.h"

namespace gridlens {

/// Fills x up to its limit, then y, then z. When even z is too small the result passes its limit,
/// which the findings report.
[[nodiscard]] Dim3 spilled_grid(Count blocks, Dim3 limit);

/// The grid within the limits that holds `blocks` with the fewest to spare, and among those the
/// one with the smallest z and then y. The search is bounded, so close to a limit of 2^47 blocks or
/// more it may spare a few more.
[[nodiscard]] Dim3 balanced_grid(Count blocks, Dim3 limit);

/// `tiles` itself where that is legal. Otherwise a grid with at least as many blocks, to be read
/// by linear block index. It keeps x where it can.
[[nodiscard]] Dim3 folded_grid(Dim3 tiles, Dim3 limit, bool balanced);

[[nodiscard]] constexpr Count suggested_block(Count max_threads_per_block) {
  return max_threads_per_block < 512 ? max_threads_per_block / 2 : 256;
}

/// The block nearest in shape to `block` with at most `threads` threads. It gives up z before y
/// and y before x, since x is what keeps accesses coalesced.
[[nodiscard]] Dim3 shrunk_block(Dim3 block, Count threads);

/// A block of exactly `threads` threads that keeps as much of the shape of `block` as it can.
[[nodiscard]] Dim3 resized_block(Dim3 block, Count threads);

}  // namespace gridlens
