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

/// The quotient, and its two factors.
Triple scaled_quotient(Modifiers m, Word a, Word b, Word scale) {
  return and_factors<float_multiply>(m, float_multiply(m, a, scale),
                                     special::reciprocal(float_multiply(m, b, scale)));
}

Triple rough_quotient(Modifiers m, Word a, Word b) {
  return scaled_quotient(m, a, b, needs_scaling(m, b) ? subnormal_scale : f32.one());
}

Triple full_quotient(Modifiers m, Word a, Word b) {
  return scaled_quotient(m, a, b, divisor_scale(m, b));
}
Triple scaled_reciprocal(Modifiers m, Word a) { return full_quotient(m, f32.one(), a); }

template <auto Quotient>
Word quotient_alone(Modifiers m, Word a, Word b) {
  return Quotient(m, a, b)[0];
}

Word rough_reciprocal(Modifiers m, Word a) {
  return m.has(Flag::Ftz) ? special::reciprocal(a) : scaled_reciprocal(m, a)[0];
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
  const Format format = m.type().format;
  const Real value = decode(Function(encode(float_source(m, a), f32)), f32);
  return value.is_nan() ? format.nan() : truncated(value, format);
}

/// The unit reads and writes only the upper word of an f64. Its exponent is too wide for the f32
/// function, so whole powers of 2 to the `Step` are taken out first and put back afterwards.
template <Word (*Function)(Word), int Step>
Word of_upper_word(Modifiers /*m*/, Word a) {
  constexpr Format upper{f64.exponent_bits, f64.fraction_bits - 32};
  Real value = decode(upper.flushed(a >> 32), upper);
  const int powers = (value.exponent + upper.fraction_bits) / Step;
  value.exponent -= powers * Step;
  value = decode(Function(encode(value, f32)), f32);
  value.exponent -= powers;
  return (value.is_nan() ? upper.nan() : upper.flushed(truncated(value, upper))) << 32;
}

constexpr Word f64_bits(double value) { return std::bit_cast<Word>(value); }

/// One third-order step from the unit's estimate.
Word refined_reciprocal_root(Modifiers m, Word a) {
  const Real value = decode(a, f64);
  if (value.kind != Real::Kind::Finite || value.is_zero() || value.negative)
    return encode(quotient({.significand = 1}, square_root(value)), f64);
  if (a < f64.least_normal()) {
    const Word scaled = refined_reciprocal_root(m, float_multiply(m, a, f64_bits(0x1p54)));
    return float_multiply(m, scaled, f64_bits(0x1p27));
  }
  const Word estimate = of_upper_word<special::reciprocal_root, 2>(m, a);
  const Word error = float_fma(m, a ^ f64.sign(), float_multiply(m, estimate, estimate), f64.one());
  return float_fma(m, float_fma(m, error, f64_bits(0.375), f64_bits(0.5)),
                   float_multiply(m, estimate, error), estimate);
}

}  // namespace

std::span<const Rule> approximate_rules() {
  static constexpr auto rules = std::to_array<Rule>({
      {"div", "approx ftz? f32", each<quotient_alone<rough_quotient>>},
      {"div", "-factors approx ftz? f32", each<rough_quotient>},
      {"div", "full ftz? f32", each<quotient_alone<full_quotient>>},
      {"div", "-factors full ftz? f32", each<full_quotient>},
      {"rcp", "-factors approx f32", each<scaled_reciprocal>},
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
      {"rcp", "approx ftz f64", each<of_upper_word<special::reciprocal, 1>>},
      {"rsqrt", "approx ftz f64", each<of_upper_word<special::reciprocal_root, 2>>},
      {"rsqrt", "approx f64", each<refined_reciprocal_root>},
  });
  return rules;
}

}  // namespace gridlens::calculate
