#include "core/calculate/rule.h"

namespace gridlens::calculate {
namespace {

Word compare_integers(Modifiers m, Word a, Word b) {
  return holds(m, m.type().rank(a), m.type().rank(b));
}

Word compare_floats(Modifiers m, Format format, Word a, Word b) {
  const auto least = static_cast<Signed>(format.least_normal() * m.bit(Flag::Ftz));
  const auto size = [&](Word bits) { return static_cast<Signed>(format.magnitude(bits)); };
  const auto rank = [&](Word bits) {
    const Signed kept = size(bits) < least ? 0 : size(bits);
    return (bits & format.sign()) != 0 ? -kept : kept;
  };
  const Word unordered = truth(std::max(size(a), size(b)) > static_cast<Signed>(format.infinity()));
  return (unordered & m.bit(Flag::Unordered)) | (~unordered & holds(m, rank(a), rank(b)));
}

Word compare_f32(Modifiers m, Word a, Word b) { return compare_floats(m, f32, a, b); }

Word compare_part(Modifiers m, const Type& type, Word a, Word b, int index) {
  const Word left = type.part(a, index);
  const Word right = type.part(b, index);
  return type.is_float() ? compare_floats(m, type.format, left, right)
                         : holds(m, type.rank(left), type.rank(right));
}

Word with_predicate(Modifiers m, Word outcome, Word c) {
  const bool combines = m.has(Flag::And) || m.has(Flag::Or) || m.has(Flag::Xor);
  return combines ? combined(m, outcome, c & 1) : outcome;
}

/// The second predicate is the opposite outcome, or for a pair the outcome of its upper half.
Pair set_both_with(Modifiers m, Word a, Word b, Word c) {
  const Type& type = m.type();
  const Word first = compare_part(m, type, a, b, 0);
  const Word second = type.parts == 2 ? compare_part(m, type, a, b, 1) : first ^ 1;
  return {with_predicate(m, first, c), with_predicate(m, second, c)};
}

Pair set_both(Modifiers m, Word a, Word b) { return set_both_with(m, a, b, 0); }
Word set_one_with(Modifiers m, Word a, Word b, Word c) { return set_both_with(m, a, b, c)[0]; }
Word set_one(Modifiers m, Word a, Word b) { return set_one_with(m, a, b, 0); }

/// True is 1.0 in a float and all ones in an integer.
Word set_value_with(Modifiers m, Word a, Word b, Word c) {
  const Type& to = m.type(0);
  const Type& from = m.type(1);
  const int bits = to.bits * to.parts / from.parts;
  const Word yes = to.is_float() ? to.format.one() : low_bits(bits);
  Word result = 0;
  for (int index = 0; index < from.parts; ++index)
    result |= yes * with_predicate(m, compare_part(m, from, a, b, index), c) << (index * bits);
  return to.is_float() ? result : to.extended(result);
}

Word set_value(Modifiers m, Word a, Word b) { return set_value_with(m, a, b, 0); }

enum FloatClass : std::uint8_t { IsNormal = 1, IsSubnormal = 2, IsInfinite = 4, IsNan = 8 };

/// PTX counts zero as normal.
template <int Classes>
Word test_class(Modifiers m, Word a) {
  const Format format = m.type().format;
  const Word size = format.magnitude(a);
  FloatClass found = size != 0 && size < format.least_normal() ? IsSubnormal : IsNormal;
  if (size >= format.infinity()) found = format.is_nan(a) ? IsNan : IsInfinite;
  return truth((Classes & found) != 0);
}

}  // namespace

std::span<const Rule> comparison_rules() {
  static constexpr auto rules = std::to_array<Rule>({
      {"setp", "ORDER BITS|INTEGER", vectorised<compare_integers>},
      {"setp", "lo|ls|hi|hs UNSIGNED", vectorised<compare_integers>},
      {"setp", "ORDER|UNORDERED ftz? f32", vectorised<compare_f32>},
      {"setp", "ORDER|UNORDERED ftz? f16|bf16|f64", each<set_one>},
      {"setp", "COMPARE ftz? SCALAR|f16x2|bf16x2", each<set_both>},
      {"setp", "COMPARE BOOLEAN ftz? SCALAR", each<set_one_with>},
      {"setp", "COMPARE BOOLEAN ftz? SCALAR|f16x2|bf16x2", each<set_both_with>},
      {"set", "COMPARE ftz? s16|u16|INT32|f16|bf16|f32 SCALAR", each<set_value>},
      {"set", "COMPARE ftz? INT32|f16x2|bf16x2 f16x2|bf16x2", each<set_value>},
      {"set", "COMPARE BOOLEAN ftz? s16|u16|INT32|f16|bf16|f32 SCALAR", each<set_value_with>},
      {"set", "COMPARE BOOLEAN ftz? INT32|f16x2|bf16x2 f16x2|bf16x2", each<set_value_with>},
      {"testp", "normal f32|f64", each<test_class<IsNormal>>},
      {"testp", "subnormal f32|f64", each<test_class<IsSubnormal>>},
      {"testp", "finite f32|f64", each<test_class<IsNormal | IsSubnormal>>},
      {"testp", "infinite f32|f64", each<test_class<IsInfinite>>},
      {"testp", "number f32|f64", each<test_class<IsNormal | IsSubnormal | IsInfinite>>},
      {"testp", "notanumber f32|f64", each<test_class<IsNan>>},
  });
  return rules;
}

}  // namespace gridlens::calculate
