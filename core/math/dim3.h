#pragma once

#include <array>
#include <span>
#include <string>

#include "core/base/text.h"
#include "core/math/checked.h"

namespace gridlens {

inline constexpr Count warp_size = 32;

/// A grid, a block, or an index into one. Unlike a shape, it has the fastest axis first.
struct Dim3 {
  Count x = 1;
  Count y = 1;
  Count z = 1;

  [[nodiscard]] constexpr std::array<Count, 3> axes() const { return {x, y, z}; }
  /// Saturates if the product does not fit.
  [[nodiscard]] constexpr Count volume() const {
    return x == 0 || y == 0 || z == 0 ? 0 : (Checked(x) * y * z).saturated();
  }
  /// How many axes it takes to write it, leaving out trailing ones.
  [[nodiscard]] constexpr std::size_t rank() const {
    if (z != 1) return 3;
    return y != 1 ? 2 : 1;
  }
  [[nodiscard]] constexpr Dim3 index_of(Count linear) const {
    return {linear % x, linear / x % y, linear / x / y};
  }
  [[nodiscard]] constexpr Count linear(Dim3 index) const {
    return index.x + x * (index.y + y * index.z);
  }
  [[nodiscard]] constexpr bool fits(Dim3 limit) const {
    return x <= limit.x && y <= limit.y && z <= limit.z;
  }
  [[nodiscard]] constexpr bool holds(Dim3 index) const {
    return index.x >= 0 && index.y >= 0 && index.z >= 0 && index.x < x && index.y < y &&
           index.z < z;
  }
  friend constexpr bool operator==(Dim3, Dim3) = default;
};

inline constexpr std::array<char, 3> axis_letters{'x', 'y', 'z'};

/// "32 × 8"
[[nodiscard]] inline std::string extent_text(Dim3 extent, std::string_view separator = " × ") {
  const auto axes = extent.axes();
  return joined(std::span(axes).first(extent.rank()), separator);
}

/// "(13, 2)", with as many axes as `extent` has; one axis goes without brackets.
[[nodiscard]] inline std::string index_text(Dim3 index, Dim3 extent) {
  const auto axes = index.axes();
  const std::string text = joined(std::span(axes).first(extent.rank()), ", ");
  return extent.rank() == 1 ? text : "(" + text + ")";
}

}  // namespace gridlens
