#pragma once

#include <optional>
#include <string>

#include "core/memory/access.h"
#include "core/tiling/split.h"

namespace gridlens {

/// CuTe's `Swizzle<B, M, S>`: XORs `bits` bits of an offset, from bit `base` up, with the bits
/// that lie `shift` higher.
struct Swizzle {
  Count bits = 0;
  Count base = 0;
  Count shift = 0;

  [[nodiscard]] Count operator()(Count offset) const {
    return offset ^ ((offset >> shift) & mask());
  }
  [[nodiscard]] Count mask() const { return ((Count{1} << bits) - 1) << base; }
  /// Whether it only reorders that many elements, and sends none of them outside.
  [[nodiscard]] bool permutes(Count elements) const {
    return bits == 0 || (shift >= bits && elements % (Count{1} << (base + bits)) == 0);
  }
};

/// A tile in shared memory, and one warp's access to it.
struct SharedTile {
  struct Place {
    Count row = 0;
    Count col = 0;
  };

  Tile tile;
  Count element_bytes = 4;
  Count padding = 0;  ///< Elements after each row.
  Swizzle swizzle;
  bool store = false;
  std::array<std::optional<Place>, warp_size> lanes{};

  [[nodiscard]] Count pitch() const { return tile.cols + padding; }
  [[nodiscard]] Count bytes() const { return tile.rows * pitch() * element_bytes; }
  [[nodiscard]] Count address(Place place) const {
    return swizzle(place.row * pitch() + place.col) * element_bytes;
  }
  [[nodiscard]] Count bank(Place place) const { return address(place) / bank_bytes % bank_count; }
  [[nodiscard]] WarpAccess access() const;
  [[nodiscard]] Count wavefronts() const { return wavefronts_of(access()); }
  [[nodiscard]] Count ideal_wavefronts() const { return std::ssize(bank_groups(access())); }
  [[nodiscard]] bool conflicts() const { return wavefronts() > ideal_wavefronts(); }
  /// The wavefronts of the worst group: 32 for a 32-way conflict, 1 for none.
  [[nodiscard]] Count ways() const;
};

/// The least padding that removes the conflict with no swizzle.
[[nodiscard]] std::optional<Count> least_padding(SharedTile tile);
/// The swizzle of fewest bits that removes the conflict with no padding.
[[nodiscard]] std::optional<Swizzle> simplest_swizzle(SharedTile tile);

}  // namespace gridlens
