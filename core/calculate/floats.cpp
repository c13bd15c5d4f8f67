#include "core/calculate/floats.h"

#include "core/calculate/rule.h"

namespace gridlens::calculate {
namespace {

Real negated_if(bool condition, Real value) {
  if (!value.is_nan()) value.negative = value.negative != condition;
  return value;
}

Word float_divide(Modifiers m, Word a, Word b) {
  return float_result(m, quotient(float_source(m, a), float_source(m, b)));
}

Word float_reciprocal(Modifiers m, Word a) { return float_divide(m, m.type().format.one(), a); }
Word float_root(Modifiers m, Word a) { return float_result(m, square_root(float_source(m, a))); }

/// The GPU negates in its adder, so a NaN is treated as in a sum.
Word float_negate(Modifiers m, Word a) {
  return float_result(m, negated_if(true, float_source(m, a)));
}

Word float_absolute(Modifiers m, Word a) {
  const Real value = float_source(m, a);
  return float_result(m, negated_if(value.negative, value));
}

Word copy_sign(Modifiers m, Word sign, Word value) {
  const Format format = m.type().format;
  return (sign & format.sign()) | format.magnitude(value);
}

Word float_extreme_of_three(Modifiers m, Word a, Word b, Word c) {
  return float_extreme(m, float_extreme(m, a, b), c);
}

}  // namespace

Real float_source(Modifiers m, Word bits) {
  const Format format = m.type().format;
  return decode(m.has(Flag::Ftz) && format != f64 ? format.flushed(bits) : bits, format);
}

Word float_result(Modifiers m, const Real& value) {
  const Format format = m.type().format;
  if (value.is_nan()) {
    if (m.has(Flag::Sat)) return 0;
    return format == f64 ? encode(value, format) : format.nan();
  }
  if (value.negative && (m.has(Flag::Sat) || m.has(Flag::Relu))) return 0;
  const Word bits = encode(value, format, m.rounding());
  Word size = format.magnitude(bits);
  if (m.has(Flag::Ftz) && format != f64 && size <= format.least_normal()) {
    // A result is too small if it would be with no limit to its exponent, which its double shows.
    Real doubled = value;
    ++doubled.exponent;
    if (format.magnitude(encode(doubled, format, m.rounding())) < 2 * format.least_normal())
      size = 0;
  }
  if (m.has(Flag::Sat)) size = std::min(size, format.one());
  if (m.has(Flag::SatFinite)) size = std::min(size, format.largest());
  return (bits & format.sign()) | size;
}

Word float_add(Modifiers m, Word a, Word b) {
  const Real addend = negated_if(m.has(Flag::Subtract), float_source(m, b));
  return float_result(m, sum(addend, float_source(m, a), m.rounding()));
}

Word float_multiply(Modifiers m, Word a, Word b) {
  return float_result(m, product(float_source(m, b), float_source(m, a)));
}

Word float_fma(Modifiers m, Word a, Word b, Word c) {
  // Of f64 NaNs it gives that of `b`, else of `c`, else of `a`.
  const Real factor = float_source(m, b);
  if (factor.is_nan()) return float_result(m, factor);
  const Real left = negated_if(m.has(Flag::NegateProduct), product(float_source(m, a), factor));
  const Real right = negated_if(m.has(Flag::NegateAddend), float_source(m, c));
  return float_result(m, sum(right, left, m.rounding()));
}

Word float_extreme(Modifiers m, Word a, Word b) {
  const Format format = m.type().format;
  const Word sign = m.has(Flag::XorSign) ? (a ^ b) & format.sign() : 0;
  const bool both_nan = format.is_nan(a) && format.is_nan(b);
  if (both_nan || (m.has(Flag::Nan) && (format.is_nan(a) || format.is_nan(b))))
    return float_result(m, decode(format.is_nan(b) ? b : a, format));
  if (m.has(Flag::Abs)) {
    a = format.magnitude(a);
    b = format.magnitude(b);
  }
  // -0 ranks below +0.
  const auto rank = [&](Word bits) {
    const auto size = static_cast<Signed>(format.magnitude(bits));
    return (bits & format.sign()) != 0 ? ~size : size;
  };
  const bool first =
      format.is_nan(b) || (!format.is_nan(a) && (rank(a) < rank(b)) != m.has(Flag::Max));
  const Word chosen = first ? a : b;
  return sign | (m.has(Flag::Ftz) ? format.flushed(chosen) : chosen);
}

std::span<const Rule> float_rules() {
  static constexpr auto rules = std::to_array<Rule>({
      {"add|sub", "ROUND? ftz? sat? f32|f32x2", each_part<float_add>},
      {"add|sub", "ROUND? f64", each_part<float_add>},
      {"add|sub", "rn? ftz? sat? HALF", each_part<float_add>},
      {"add|sub", "rn? BFLOAT", each_part<float_add>},
      {"mul", "ROUND? ftz? sat? f32|f32x2", each_part<float_multiply>},
      {"mul", "ROUND? f64", each_part<float_multiply>},
      {"mul", "rn? ftz? sat? HALF", each_part<float_multiply>},
      {"mul", "rn? BFLOAT", each_part<float_multiply>},
      {"mul", "-factors ftz? FLOAT|f16x2|bf16x2",
       each<and_factors<OverParts<float_multiply>::run>>},
      {"fma|mad", "ROUND ftz? sat? -ab? -c? f32|f32x2", each_part<float_fma>},
      {"fma|mad", "ROUND -ab? -c? f64", each_part<float_fma>},
      {"fma", "rn ftz? sat|relu? -ab? -c? HALF", each_part<float_fma>},
      {"fma", "ROUND relu? -ab? -c? BFLOAT", each_part<float_fma>},
      {"div", "ROUND ftz? f32", each<float_divide>},
      {"div", "ROUND f64", each<float_divide>},
      {"rcp", "ROUND ftz? f32|f64", each<float_reciprocal>},
      {"sqrt", "ROUND ftz? f32", each<float_root>},
      {"sqrt", "ROUND f64", each<float_root>},
      {"neg", "ftz? HALF|BFLOAT|f32|f64", each_part<float_negate>},
      {"abs", "ftz? HALF|BFLOAT|f32|f64", each_part<float_absolute>},
      {"copysign", "f32|f64", each<copy_sign>},
      {"min|max", "ftz? NaN? HALF|BFLOAT|f32", each_part<float_extreme>},
      {"min|max", "ftz? NaN? xorsign abs HALF|BFLOAT|f32", each_part<float_extreme>},
      {"min|max", "f64", each_part<float_extreme>},
      {"min|max", "ftz? NaN? abs? f32", each_part<float_extreme_of_three>},
  });
  return rules;
}

}  // namespace gridlens::calculate
