#pragma once

#include <cstdint>
#include <limits>
#include <optional>

namespace gridlens {

/// A number of things, an index or a stride.
using Count = std::int64_t;
/// Holds the product of any two counts.
__extension__ using Wide = __int128;

inline constexpr Count max_count = std::numeric_limits<Count>::max();
inline constexpr Count max_int32 = std::numeric_limits<std::int32_t>::max();

/// An integer that remembers whether any step on the way to it overflowed.
class Checked {
 public:
  constexpr Checked(Count value) : value_(value) {}

  [[nodiscard]] constexpr std::optional<Count> value() const {
    return overflowed_ ? std::nullopt : std::optional(value_);
  }
  /// For comparing with a limit, where "too large to hold" is just "too large".
  [[nodiscard]] constexpr Count saturated() const { return overflowed_ ? max_count : value_; }

  friend constexpr Checked operator+(Checked a, Checked b) {
    a.overflowed_ |= __builtin_add_overflow(a.value_, b.value_, &a.value_) || b.overflowed_;
    return a;
  }
  friend constexpr Checked operator-(Checked a, Checked b) {
    a.overflowed_ |= __builtin_sub_overflow(a.value_, b.value_, &a.value_) || b.overflowed_;
    return a;
  }
  friend constexpr Checked operator*(Checked a, Checked b) {
    a.overflowed_ |= __builtin_mul_overflow(a.value_, b.value_, &a.value_) || b.overflowed_;
    return a;
  }

 private:
  Count value_;
  bool overflowed_ = false;
};

/// Rounds toward plus infinity, without the overflow of `(a + b - 1) / b`. Needs `b > 0`.
template <class T>
[[nodiscard]] constexpr T ceil_div(T a, std::type_identity_t<T> b) {
  return a / b + (a % b > 0 ? 1 : 0);
}

/// Rounds toward minus infinity. Needs `b > 0`.
template <class T>
[[nodiscard]] constexpr T floor_div(T a, std::type_identity_t<T> b) {
  return a / b - (a % b < 0 ? 1 : 0);
}

[[nodiscard]] constexpr Checked round_up(Count value, Count unit) {
  return Checked(ceil_div(value, unit)) * unit;
}

/// For ratios and pixels, where rounding does no harm.
[[nodiscard]] constexpr double real(Count value) { return static_cast<double>(value); }

[[nodiscard]] constexpr double ratio(Count part, Count whole) {
  return whole == 0 ? 0 : real(part) / real(whole);
}

}  // namespace gridlens
