#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/math/checked.h"

namespace gridlens {

struct Tile {
  Count rows = 1;
  Count cols = 1;

  [[nodiscard]] Count area() const { return (Checked(rows) * cols).saturated(); }
  friend bool operator==(Tile, Tile) = default;
};

/// The longest side of a tile, and the most items of a thread. Far beyond what an SM can hold.
inline constexpr Count max_tile_side = 1 << 20;

/// Every way to cut a block's tile into thread tiles of `items` elements, tallest first. There is
/// one exactly when `items` divides the tile's area, and the tallest has gcd(rows, items) rows.
[[nodiscard]] std::vector<Tile> splits_of(Tile block, Count items);

/// The item counts next below and above `items` that do split the tile; one if none is above.
[[nodiscard]] std::vector<Count> nearest_splittable(Tile block, Count items);

/// "8 × 32"
[[nodiscard]] std::string tile_text(Tile tile);

/// The element size that a number of items per thread was tuned for.
enum class TunedFor : std::uint8_t { FourBytes, Pair, EightBytes };

/// CUB's rule for keeping register use level when the element size changes. Stays in 1..items.
[[nodiscard]] Count scaled_items(Count items, TunedFor tuned, Count element_bytes);

}  // namespace gridlens
