#include "core/calculate/soft_float.h"

#include <algorithm>
#include <utility>

namespace gridlens::calculate {
namespace {

/// Leaves room in a significand for the carry of a sum.
constexpr int working_width = 126;

void widen(Real& value, int width) {
  const int shift = width - width_of(value.significand);
  value.significand <<= shift;
  value.exponent -= shift;
}

/// Sets the lowest bit if any bit is lost.
DoubleWord shifted_sticky(DoubleWord value, int shift) {
  if (shift >= 128) return value != 0 ? 1 : 0;
  const DoubleWord kept = value >> shift;
  return kept | (kept << shift != value ? 1 : 0);
}

bool rounds_away(Rounding rounding, bool negative) {
  return rounding == (negative ? Rounding::Down : Rounding::Up);
}

bool rounds_to_nearest(Rounding rounding) {
  return rounding == Rounding::NearestEven || rounding == Rounding::NearestAway;
}

/// The magnitude in units of 2 to the `unit`.
DoubleWord in_units(const Real& value, int unit, Rounding rounding) {
  const int shift = unit - value.exponent;
  const DoubleWord quarters =
      shift >= 2 ? shifted_sticky(value.significand, shift - 2) : value.significand << (2 - shift);
  if (rounding == Rounding::NearestEven) return (quarters + 1 + (quarters >> 2 & 1)) >> 2;
  if (rounding == Rounding::NearestAway) return (quarters + 2) >> 2;
  return (quarters + (rounds_away(rounding, value.negative) ? 3 : 0)) >> 2;
}

}  // namespace

Real decode(Word bits, Format format) {
  const bool negative = (bits & format.sign()) != 0;
  const Word magnitude = format.magnitude(bits);
  const Word fraction = bits & (format.least_normal() - 1);
  if (magnitude > format.largest()) {
    if (fraction == 0) return {Real::Kind::Infinite, negative};
    return {Real::Kind::Nan, negative, 0, fraction << (f64.fraction_bits - format.fraction_bits)};
  }
  const auto field = static_cast<int>(magnitude >> format.fraction_bits);
  return {Real::Kind::Finite, negative, std::max(field, 1) - format.bias() - format.fraction_bits,
          field == 0 ? fraction : fraction | format.least_normal()};
}

Word encode(const Real& value, Format format, Rounding rounding) {
  const Word sign = value.negative ? format.sign() : 0;
  if (value.is_nan()) {
    return sign | format.infinity() | format.least_normal() / 2 |
           static_cast<Word>(value.significand) >> (f64.fraction_bits - format.fraction_bits);
  }
  const Word beyond = std::min(format.largest() + 1, format.nan());
  if (value.is_infinite()) return sign | beyond;
  if (value.is_zero()) return sign;

  const int least = 1 - format.bias();
  const int exponent = std::max(value.exponent + width_of(value.significand) - 1, least);
  // The leading bit adds one to the exponent's field, and a carry out of the fraction one more.
  const DoubleWord magnitude = (static_cast<DoubleWord>(exponent - least) << format.fraction_bits) +
                               in_units(value, exponent - format.fraction_bits, rounding);
  if (magnitude <= format.largest()) return sign | static_cast<Word>(magnitude);
  const bool overflows = rounds_to_nearest(rounding) || rounds_away(rounding, value.negative);
  return sign | (overflows ? beyond : format.largest());
}

Word truncated(const Real& value, Format format) {
  const bool overflows = value.exponent + width_of(value.significand) > format.bias() + 1;
  return encode(value, format, overflows ? Rounding::NearestEven : Rounding::TowardZero);
}

Real sum(Real a, Real b, Rounding rounding) {
  if (a.is_nan() || b.is_nan()) return a.is_nan() ? a : b;
  if (a.is_infinite()) return b.is_infinite() && a.negative != b.negative ? invalid : a;
  if (b.is_infinite()) return b;
  const Real cancelled{.negative = rounding == Rounding::Down};
  if (a.is_zero()) return b.is_zero() && a.negative != b.negative ? cancelled : b;
  if (b.is_zero()) return a;

  widen(a, working_width);
  widen(b, working_width);
  if (std::pair(a.exponent, a.significand) < std::pair(b.exponent, b.significand)) std::swap(a, b);
  const DoubleWord smaller = shifted_sticky(b.significand, a.exponent - b.exponent);
  a.significand = a.negative == b.negative ? a.significand + smaller : a.significand - smaller;
  return a.is_zero() ? cancelled : a;
}

Real product(const Real& a, const Real& b) {
  if (a.is_nan() || b.is_nan()) return a.is_nan() ? a : b;
  const bool negative = a.negative != b.negative;
  if (a.is_infinite() || b.is_infinite())
    return a.is_zero() || b.is_zero() ? invalid : Real{Real::Kind::Infinite, negative};
  return {Real::Kind::Finite, negative, a.exponent + b.exponent, a.significand * b.significand};
}

Real quotient(Real a, const Real& b) {
  if (a.is_nan() || b.is_nan()) return a.is_nan() ? a : b;
  if ((a.is_infinite() && b.is_infinite()) || (a.is_zero() && b.is_zero())) return invalid;
  const bool negative = a.negative != b.negative;
  if (a.is_zero() || b.is_infinite()) return {.negative = negative};
  if (a.is_infinite() || b.significand == 0) return {Real::Kind::Infinite, negative};
  widen(a, working_width);
  const DoubleWord inexact = a.significand % b.significand != 0 ? 1 : 0;
  return {Real::Kind::Finite, negative, a.exponent - b.exponent,
          a.significand / b.significand | inexact};
}

Real square_root(Real a) {
  if (a.is_nan() || a.is_zero()) return a;
  if (a.negative) return invalid;
  if (a.is_infinite()) return a;
  widen(a, working_width - 1);
  if (a.exponent % 2 != 0) widen(a, working_width);
  DoubleWord root = 0;
  for (DoubleWord bit = DoubleWord{1} << (working_width / 2 - 1); bit != 0; bit >>= 1) {
    if ((root | bit) * (root | bit) <= a.significand) root |= bit;
  }
  return {Real::Kind::Finite, false, a.exponent / 2, root | (root * root != a.significand ? 1 : 0)};
}

Real whole(Real a, Rounding rounding) {
  if (a.kind != Real::Kind::Finite || a.exponent >= 0) return a;
  a.significand = in_units(a, 0, rounding);
  a.exponent = 0;
  return a;
}

}  // namespace gridlens::calculate
