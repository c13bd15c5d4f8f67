#include "core/calculate/floats.h"
#include "core/calculate/rule.h"

namespace gridlens::calculate {
namespace {

Word resize_integer(Modifiers m, Word a) { return m.type(0).extended(m.type(1).extended(a)); }
Word clamp_integer(Modifiers m, Word a) { return clamped(m.type(0), exact(m.type(1), a)); }

/// What is left of the word is filled from the low bits of `c`.
Word pack_integers_over(Modifiers m, Word a, Word b, Word c) {
  const Type& to = m.type();
  return as_u32((c << to.bits | (clamp_integer(m, a) & to.mask)) << to.bits |
                (clamp_integer(m, b) & to.mask));
}

Word pack_integers(Modifiers m, Word a, Word b) { return pack_integers_over(m, a, b, 0); }

/// `.ftz` touches only what is f32, and does nothing on the way to f16. It also drops the payload
/// of a NaN.
Real converted_source(Modifiers m, Word bits) {
  const Format from = m.type(1).format;
  if (m.has(Flag::Ftz) && from == f32 && m.type(0).format != f16)
    bits = from.is_nan(bits) ? from.nan() : from.flushed(bits);
  const Real value = decode(bits, from);
  return m.has(Flag::Whole) ? whole(value, m.rounding()) : value;
}

Word converted_result(Modifiers m, const Real& value) {
  if (m.type().format != f32) m.mode &= ~Modifiers::of(Flag::Ftz);
  return float_result(m, value);
}

Word integer_to_float(Modifiers m, Word a) {
  const Exact value = exact(m.type(1), a);
  return converted_result(m, {.negative = value < 0,
                              .significand = static_cast<DoubleWord>(value < 0 ? -value : value)});
}

Word float_to_integer(Modifiers m, Word a) {
  const Type& to = m.type();
  const Real value = converted_source(m, a);
  if (value.is_nan())
    return to.bits == 64 || m.type(1).bits == 64 ? to.extended(Word{1} << (to.bits - 1)) : 0;
  // Any shift past 64 bits is as far out of range as any other.
  const Exact size = value.is_infinite()
                         ? Exact{1} << 64
                         : static_cast<Exact>(value.significand << std::min(value.exponent, 64));
  return clamped(to, value.negative ? -size : size);
}

Word float_to_float(Modifiers m, Word a) {
  const Real value = converted_source(m, a);
  const bool keeps_payload = m.type(0).bits == 64 || m.type(1).bits == 64;
  if (value.is_nan() && keeps_payload && !m.has(Flag::Sat)) return encode(value, m.type().format);
  return converted_result(m, value);
}

/// This is a shift, which leaves a NaN as it is.
Word bfloat_to_f32(Modifiers /*m*/, Word a) { return as_u32(a << 16); }
Word f32_to_f32(Modifiers /*m*/, Word a) { return as_u32(a); }
Word f64_to_f64(Modifiers /*m*/, Word a) { return a; }

constexpr int tf32_shift = f32.fraction_bits - tf32.fraction_bits;

Word to_tf32(Modifiers m, Word a) { return float_to_float(m, a) << tf32_shift; }

/// This is done in integers. It cuts a NaN's payload short, and `.satfinite` takes one off it.
Word to_tf32_away(Modifiers m, Word a) {
  if (!f32.is_nan(a)) return to_tf32(m, a);
  return ((as_u32(a) >> tf32_shift) - m.bit(Flag::SatFinite)) << tf32_shift;
}

Word pack_floats(Modifiers m, Word high, Word low) {
  return float_to_float(m, high) << m.type().bits | float_to_float(m, low);
}

Word convert_pair(Modifiers m, Word a) {
  return pack_floats(m, m.type(1).part(a, 1), m.type(1).part(a, 0));
}

}  // namespace

std::span<const Rule> conversion_rules() {
  static constexpr auto rules = std::to_array<Rule>({
      {"cvt", "INTEGER|BYTE INTEGER|BYTE", vectorised<resize_integer>},
      {"cvt", "sat INTEGER|BYTE INTEGER|BYTE", each<clamp_integer>},
      {"cvt", "pack sat u16|s16 s32", each<pack_integers>},
      {"cvt", "pack sat u2|s2|u4|s4|BYTE s32 b32", each<pack_integers_over>},
      {"cvt", "ROUND ftz? sat? FLOAT INTEGER|BYTE", each<integer_to_float>},
      {"cvt", "WHOLE ftz? sat? INTEGER|BYTE FLOAT", each<float_to_integer>},
      {"cvt", "f32 bf16", each<bfloat_to_f32>},
      {"cvt", "f32 f32", each<f32_to_f32>},
      {"cvt", "f64 f64", each<f64_to_f64>},
      {"cvt", "ROUND|WHOLE? ftz? sat? FLOAT FLOAT", each<float_to_float>},
      {"cvt", "rn|rz relu? satfinite? f16|bf16 f32", each<float_to_float>},
      {"cvt", "rn|rz relu? satfinite? f16x2|bf16x2 f32", each<pack_floats>},
      {"cvt", "rn|rz relu? satfinite? tf32 f32", each<to_tf32>},
      {"cvt", "rna satfinite? tf32 f32", each<to_tf32_away>},
      {"cvt", "rn relu? satfinite NARROW f32", each<pack_floats>},
      {"cvt", "rn relu? satfinite NARROW f16x2|bf16x2", each<convert_pair>},
      {"cvt", "rn relu? f16x2 NARROW", each<convert_pair>},
  });
  return rules;
}

}  // namespace gridlens::calculate
