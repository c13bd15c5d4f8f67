#include "core/calculate/rule.h"

namespace gridlens::calculate {
namespace {

Word add(Modifiers m, Word a, Word b) { return m.type().extended(a + b); }
Word subtract(Modifiers m, Word a, Word b) { return m.type().extended(a - b); }
Word negate(Modifiers m, Word a) { return m.type().extended(-a); }

Word absolute(Modifiers m, Word a) { return m.type().extended((a & m.type().sign) != 0 ? -a : a); }

Word add_saturating(Modifiers m, Word a, Word b) {
  const Type& type = m.type();
  return clamped(type, exact(type, a) + (m.has(Flag::Subtract) ? -1 : 1) * exact(type, b));
}

Word minimum(Modifiers m, Word a, Word b) {
  return m.type().extended(m.type().rank(a) < m.type().rank(b) ? a : b);
}

Word maximum(Modifiers m, Word a, Word b) {
  return m.type().extended(m.type().rank(a) < m.type().rank(b) ? b : a);
}

Word extreme(Modifiers m, Word a, Word b) {
  const Word chosen = m.has(Flag::Max) ? maximum(m, a, b) : minimum(m, a, b);
  return m.has(Flag::Relu) ? maximum(m, chosen, 0) : chosen;
}

Word add_distance(Modifiers m, Word a, Word b, Word c) {
  return m.type().extended(c + maximum(m, a, b) - minimum(m, a, b));
}

Word multiply_low(Modifiers m, Word a, Word b) { return m.type().extended(a * b); }
Word multiply_add_low(Modifiers m, Word a, Word b, Word c) { return m.type().extended(a * b + c); }

Word multiply_wide(Modifiers m, Word a, Word b) {
  return m.type().extended(a) * m.type().extended(b);
}

Word multiply_add_wide(Modifiers m, Word a, Word b, Word c) {
  const Type& half = m.type();
  const Type wide{.mask = half.mask << half.bits | half.mask, .sign = half.sign << half.bits};
  return wide.extended(multiply_wide(m, a, b) + c);
}

/// The half of the product that `.lo` or `.hi` names.
Word multiply_half(Modifiers m, Word a, Word b) {
  const Type& type = m.type();
  const DoubleWord full =
      static_cast<DoubleWord>(exact(type, a)) * static_cast<DoubleWord>(exact(type, b));
  return type.extended(static_cast<Word>(m.has(Flag::High) ? full >> type.bits : full));
}

Word multiply_24(Modifiers m, Word a, Word b) {
  const Type factor = m.type().is_signed() ? signed_type({}, 24) : unsigned_type({}, 24);
  return m.type().extended(factor.extended(a) * factor.extended(b) >> (m.has(Flag::High) ? 16 : 0));
}

template <auto Multiply>
Word then_add(Modifiers m, Word a, Word b, Word c) {
  return m.has(Flag::Sat) ? add_saturating(m, Multiply(m, a, b), c) : add(m, Multiply(m, a, b), c);
}

/// The GPU subtracts by adding the complement, so its flag is set when there is no borrow.
Pair add_carry_both(Modifiers m, Word a, Word b, Word carry) {
  const Type& type = m.type();
  const DoubleWord total =
      DoubleWord{a & type.mask} + ((m.has(Flag::Subtract) ? ~b : b) & type.mask) + (carry & 1);
  return {type.extended(static_cast<Word>(total)), static_cast<Word>(total >> type.bits)};
}

Pair add_carry_out(Modifiers m, Word a, Word b) {
  return add_carry_both(m, a, b, m.bit(Flag::Subtract));
}

Word add_carry_in(Modifiers m, Word a, Word b, Word carry) {
  return add_carry_both(m, a, b, carry)[0];
}

Pair multiply_carry_both(Modifiers m, Word a, Word b, Word c, Word carry) {
  return add_carry_both(m, multiply_half(m, a, b), c, carry);
}

Pair multiply_carry_out(Modifiers m, Word a, Word b, Word c) {
  return multiply_carry_both(m, a, b, c, 0);
}

Word multiply_carry_in(Modifiers m, Word a, Word b, Word c, Word carry) {
  return multiply_carry_both(m, a, b, c, carry)[0];
}

/// Division by zero sets every bit.
Word divide(Modifiers m, Word a, Word b) {
  const Type& type = m.type();
  const Word dividend = type.extended(a);
  const Word divisor = type.extended(b);
  if (divisor == 0) return type.extended(~Word{0});
  if (!type.is_signed()) return dividend / divisor;
  // The host would trap on the most negative number over -1.
  if (divisor == ~Word{0}) return negate(m, a);
  return static_cast<Word>(static_cast<Signed>(dividend) / static_cast<Signed>(divisor));
}

Word remainder_of(Modifiers m, Word a, Word b) {
  return m.type().extended((b & m.type().mask) == 0 ? ~Word{0} : a - divide(m, a, b) * b);
}

/// `dp4a` and `dp2a`: the `Count` parts of `a` times as many bytes of `b`.
template <int Count>
Word dot_product(Modifiers m, Word a, Word b, Word c) {
  const auto narrowed = [](const Type& type, int bits) {
    return type.is_signed() ? signed_type({}, bits) : unsigned_type({}, bits);
  };
  const Type left = narrowed(m.type(0), 32 / Count);
  const Type right = narrowed(m.type(1), 8);
  const int first = m.has(Flag::High) ? 2 : 0;
  for (int index = 0; index < Count; ++index)
    c += left.part(a, index) * right.part(b, first + index);
  return m.type(m.type(0).is_signed() ? 0 : 1).extended(c);
}

}  // namespace

std::span<const Rule> integer_rules() {
  static constexpr auto rules = std::to_array<Rule>({
      {"add", "INTEGER", vectorised<add>},
      {"add", "s16x2|u16x2", each_part<add>},
      {"sub", "INTEGER", vectorised<subtract>},
      {"add|sub", "sat s32", each<add_saturating>},
      {"add|sub", "cc INT32|INT64", each<add_carry_out>, Carry::Out},
      {"addc|subc", "INT32|INT64", each<add_carry_in>, Carry::In},
      {"addc|subc", "cc INT32|INT64", each<add_carry_both>, Carry::Both},
      {"neg", "SIGNED", vectorised<negate>},
      {"abs", "SIGNED", each<absolute>},
      {"min", "INTEGER", vectorised<minimum>},
      {"max", "INTEGER", vectorised<maximum>},
      {"min|max", "relu s32", each<extreme>},
      {"min|max", "relu? s16x2", each_part<extreme>},
      {"min|max", "u16x2", each_part<extreme>},
      {"sad", "INTEGER", each<add_distance>},
      {"mul", "lo INTEGER", vectorised<multiply_low>},
      {"mul", "wide s16|u16|INT32", vectorised<multiply_wide>},
      {"mul", "hi INTEGER", each<multiply_half>},
      {"mad", "lo INTEGER", vectorised<multiply_add_low>},
      {"mad", "wide s16|u16|INT32", vectorised<multiply_add_wide>},
      {"mad", "hi INTEGER", each<then_add<multiply_half>>},
      {"mad", "hi sat s32", each<then_add<multiply_half>>},
      {"mad", "lo|hi cc INT32|INT64", each<multiply_carry_out>, Carry::Out},
      {"madc", "lo|hi INT32|INT64", each<multiply_carry_in>, Carry::In},
      {"madc", "lo|hi cc INT32|INT64", each<multiply_carry_both>, Carry::Both},
      {"mul24", "lo|hi INT32", each<multiply_24>},
      {"mad24", "lo|hi INT32", each<then_add<multiply_24>>},
      {"mad24", "hi sat s32", each<then_add<multiply_24>>},
      {"div", "INTEGER", each<divide>},
      {"rem", "INTEGER", each<remainder_of>},
      {"dp4a", "INT32 INT32", each<dot_product<4>>},
      {"dp2a", "lo|hi INT32 INT32", each<dot_product<2>>},
  });
  return rules;
}

}  // namespace gridlens::calculate
