#pragma once

#include <bit>
#include <cstdint>

// IEEE 754 arithmetic in integers, for any format and any rounding.

namespace gridlens::calculate {

using Word = std::uint64_t;
__extension__ using DoubleWord = unsigned __int128;

[[nodiscard]] constexpr Word low_bits(int count) {
  return count >= 64 ? ~Word{0} : (Word{1} << count) - 1;
}

enum class Rounding : std::uint8_t { NearestEven, TowardZero, Down, Up, NearestAway };

struct Format {
  /// The narrow formats spend their largest exponent on numbers.
  enum class Specials : std::uint8_t { All, OneNan, None };

  int exponent_bits = 0;
  int fraction_bits = 0;
  Specials specials = Specials::All;

  [[nodiscard]] constexpr int bias() const { return (1 << (exponent_bits - 1)) - 1; }
  [[nodiscard]] constexpr Word sign() const { return Word{1} << (exponent_bits + fraction_bits); }
  [[nodiscard]] constexpr Word least_normal() const { return Word{1} << fraction_bits; }
  [[nodiscard]] constexpr Word one() const { return least_normal() * bias(); }
  [[nodiscard]] constexpr Word infinity() const { return sign() - least_normal(); }
  /// The NaN that the GPU's arithmetic gives in every format but f64.
  [[nodiscard]] constexpr Word nan() const { return sign() - 1; }
  [[nodiscard]] constexpr Word largest() const {
    if (specials == Specials::All) return infinity() - 1;
    return specials == Specials::OneNan ? nan() - 1 : nan();
  }
  [[nodiscard]] constexpr Word magnitude(Word bits) const { return bits & (sign() - 1); }
  [[nodiscard]] constexpr bool is_nan(Word bits) const { return magnitude(bits) > infinity(); }
  /// A subnormal number becomes the zero of its sign.
  [[nodiscard]] constexpr Word flushed(Word bits) const {
    return (bits & infinity()) == 0 ? bits & sign() : bits;
  }

  friend constexpr bool operator==(const Format&, const Format&) = default;
};

inline constexpr Format f16{5, 10};
inline constexpr Format bf16{8, 7};
inline constexpr Format tf32{8, 10};
inline constexpr Format f32{8, 23};
inline constexpr Format f64{11, 52};

/// `significand` times 2 to the `exponent`. An inexact result has more bits than any format and its
/// lowest bit set, so that it rounds as the exact one would.
struct Real {
  enum class Kind : std::uint8_t { Finite, Infinite, Nan };

  Kind kind = Kind::Finite;
  bool negative = false;
  int exponent = 0;
  DoubleWord significand = 0;  ///< Of a NaN, its payload as an f64 holds it.

  [[nodiscard]] bool is_zero() const { return kind == Kind::Finite && significand == 0; }
  [[nodiscard]] bool is_infinite() const { return kind == Kind::Infinite; }
  [[nodiscard]] bool is_nan() const { return kind == Kind::Nan; }
};

/// The result of an operation such as 0 / 0.
inline constexpr Real invalid{Real::Kind::Nan, true};

[[nodiscard]] constexpr int width_of(DoubleWord value) {
  const auto high = static_cast<Word>(value >> 64);
  return high != 0 ? 128 - std::countl_zero(high) : 64 - std::countl_zero(static_cast<Word>(value));
}

[[nodiscard]] Real decode(Word bits, Format format);
/// A NaN becomes quiet, and keeps its sign and what fits of its payload.
[[nodiscard]] Word encode(const Real& value, Format format,
                          Rounding rounding = Rounding::NearestEven);

/// Rounded toward zero, except that it overflows to infinity.
[[nodiscard]] Word truncated(const Real& value, Format format);

// Of several NaNs these give the first.

/// The rounding decides only the sign of a sum that is exactly zero.
[[nodiscard]] Real sum(Real a, Real b, Rounding rounding = Rounding::NearestEven);
[[nodiscard]] Real product(const Real& a, const Real& b);
[[nodiscard]] Real quotient(Real a, const Real& b);
[[nodiscard]] Real square_root(Real a);
/// Rounded to a whole number, with an exponent of at least 0.
[[nodiscard]] Real whole(Real a, Rounding rounding);

}  // namespace gridlens::calculate
