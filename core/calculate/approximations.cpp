#include "core/calculate/floats.h"
#include "core/calculate/rule.h"
#include "core/calculate/special_functions.h"

// The `.approx` instructions, in the steps that `ptxas` makes of them. The special function unit
// knows no subnormal numbers, so without `.ftz` they are scaled on the way in and on the way out.

namespace gridlens::calculate {
namespace {

constexpr Word power_of_two(int exponent) { return f32.one() + f32.least_normal() * exponent; }
constexpr Word subnormal_scale = power_of_two(24);

bool needs_scaling(Modifiers m, Word a) { return !m.has(Flag::Ftz) && (a & f32.infinity()) == 0; }

/// Brings a divisor to where it and its reciprocal are both normal.
Word divisor_scale(Modifiers m, Word b) {
  if (f32.magnitude(b) > power_of_two(126)) return power_of_two(-2);
  return needs_scaling(m, b) ? subnormal_scale : f32.one();
}

Pair scaled_factors(Modifiers m, Word a, Word b, Word scale) {
  return {float_multiply(m, a, scale), special::reciprocal(float_multiply(m, b, scale))};
}

Pair rough_factors(Modifiers m, Word a, Word b) {
  return scaled_factors(m, a, b, needs_scaling(m, b) ? subnormal_scale : f32.one());
}

Pair full_factors(Modifiers m, Word a, Word b) {
  return scaled_factors(m, a, b, divisor_scale(m, b));
}
Pair reciprocal_factors(Modifiers m, Word a) { return full_factors(m, f32.one(), a); }

template <auto Factors>
Word rough_quotient(Modifiers m, Word a, Word b) {
  const auto [dividend, inverse] = Factors(m, a, b);
  return float_multiply(m, dividend, inverse);
}

Word rough_reciprocal(Modifiers m, Word a) {
  return m.has(Flag::Ftz) ? special::reciprocal(a) : rough_quotient<full_factors>(m, f32.one(), a);
}

template <Word (*Function)(Word), int Correction>
Word rough_root(Modifiers m, Word a) {
  if (!needs_scaling(m, a)) return Function(a);
  return float_multiply(m, Function(float_multiply(m, a, subnormal_scale)),
                        power_of_two(Correction));
}

Word rough_log2(Modifiers m, Word a) {
  if (!needs_scaling(m, a)) return special::log2(a);
  return float_add(m, special::log2(float_multiply(m, a, subnormal_scale)),
                   std::bit_cast<std::uint32_t>(-24.0F));
}

Word rough_exp2(Modifiers m, Word a) {
  if (m.has(Flag::Ftz) || a <= std::bit_cast<std::uint32_t>(-126.0F)) return special::exp2(a);
  const Word root = special::exp2(float_multiply(m, a, power_of_two(-1)));
  return float_multiply(m, root, root);
}

template <Word (*Function)(Word)>
Word of_turns(Modifiers m, Word radians) {
  constexpr Word turns_per_radian = std::bit_cast<std::uint32_t>(0.15915494F);
  m.mode |= Modifiers::of(Rounding::TowardZero);
  return Function(float_multiply(m, radians, turns_per_radian));
}

Word rough_tanh(Modifiers /*m*/, Word a) { return special::tanh(a); }

template <Word (*Function)(Word)>
Word through_f32(Modifiers m, Word a) {
  return float_result(m, decode(Function(encode(float_source(m, a), f32)), f32));
}

/// Only the upper words of the source and of the result count.
Real upper_word(Word a) { return decode(f64.flushed(a) >> 32 << 32, f64); }

Word as_upper_word(const Real& value) {
  constexpr Format upper{f64.exponent_bits, f64.fraction_bits - 32};
  return (value.is_nan() ? upper.nan() : upper.flushed(encode(value, upper))) << 32;
}

Real inverse(const Real& value) { return quotient({.significand = 1}, value); }
Real inverse_root(const Real& value) {
  return inverse(decode(encode(square_root(value), f64), f64));
}

Word rough_reciprocal_f64(Modifiers /*m*/, Word a) { return as_upper_word(inverse(upper_word(a))); }

Word rough_reciprocal_root_f64(Modifiers /*m*/, Word a) {
  return as_upper_word(inverse_root(upper_word(a)));
}

Word refined_reciprocal_root(Modifiers m, Word a) {
  return float_result(m, inverse_root(decode(a, f64)));
}

}  // namespace

std::span<const Rule> approximate_rules() {
  static constexpr auto rules = std::to_array<Rule>({
      {"div", "approx ftz? f32", each<rough_quotient<rough_factors>>},
      {"div", "-factors approx ftz? f32", each<rough_factors>},
      {"div", "full ftz? f32", each<rough_quotient<full_factors>>},
      {"div", "-factors full ftz? f32", each<full_factors>},
      {"rcp", "-factors approx f32", each<reciprocal_factors>},
      {"rcp", "approx ftz? f32", each_part<rough_reciprocal>},
      {"sqrt", "approx ftz? f32", each_part<rough_root<special::root, -12>>},
      {"rsqrt", "approx ftz? f32", each_part<rough_root<special::reciprocal_root, 12>>},
      {"lg2", "approx ftz? f32", each_part<rough_log2>},
      {"ex2", "approx ftz? f32", each_part<rough_exp2>},
      {"sin", "approx ftz? f32", each_part<of_turns<special::sine>>},
      {"cos", "approx ftz? f32", each_part<of_turns<special::cosine>>},
      {"tanh", "approx f32", each_part<rough_tanh>},
      {"ex2", "approx HALF", each_part<through_f32<special::exp2>>},
      {"ex2", "approx ftz BFLOAT", each_part<through_f32<special::exp2>>},
      {"tanh", "approx HALF|BFLOAT", each_part<through_f32<special::tanh>>},
      {"rcp", "approx ftz f64", each<rough_reciprocal_f64>},
      {"rsqrt", "approx ftz f64", each<rough_reciprocal_root_f64>},
      {"rsqrt", "approx f64", each<refined_reciprocal_root>},
  });
  return rules;
}

}  // namespace gridlens::calculate
