#include <bit>

#include "core/calculate/rule.h"

namespace gridlens::calculate {
namespace {

constexpr Word not_found = low_bits(32);

Word bitwise_and(Modifiers m, Word a, Word b) { return a & b & m.type().mask; }
Word bitwise_or(Modifiers m, Word a, Word b) { return (a | b) & m.type().mask; }
Word bitwise_xor(Modifiers m, Word a, Word b) { return (a ^ b) & m.type().mask; }
Word bitwise_not(Modifiers m, Word a) { return ~a & m.type().mask; }
Word logical_not(Modifiers m, Word a) { return truth((a & m.type().mask) == 0); }

Word look_up(Modifiers /*m*/, Word a, Word b, Word c, Word table) {
  Word result = 0;
  for (int row = 0; row < 8; ++row) {
    const auto term = [&](Word value, int bit) { return (row & bit) != 0 ? value : ~value; };
    result |= term(a, 4) & term(b, 2) & term(c, 1) & -(table >> row & 1);
  }
  return as_u32(result);
}

Pair look_up_and_test(Modifiers m, Word a, Word b, Word c, Word table, Word q) {
  const Word result = look_up(m, a, b, c, table);
  return {result, combined(m, truth(result != 0), q & 1)};
}

/// All bits for a count that the host can shift by, and else none.
Word within_word(Word count) { return -truth(as_u32(count) >> 6 == 0); }

Word shift_left(Modifiers m, Word a, Word count) {
  return a << (count & 63) & within_word(count) & m.type().mask;
}

Word shift_right(Modifiers m, Word a, Word count) {
  const Word fill = -truth((a & m.type().sign) != 0);
  return ((m.type().extended(a) ^ fill) >> (count & 63) & within_word(count)) ^ fill;
}

/// `.clamp` stops at 32, and `.wrap` takes five bits.
int count_of(Modifiers m, Word count) {
  return static_cast<int>(m.has(Flag::Clamp) ? std::min<Word>(as_u32(count), 32) : count & 31);
}

Word funnel_shift(Modifiers m, Word low, Word high, Word count) {
  const int shift = count_of(m, count);
  return as_u32((high << 32 | as_u32(low)) >> (m.has(Flag::Left) ? 32 - shift : shift));
}

Word count_ones(Modifiers m, Word a) { return std::popcount(a & m.type().mask); }
Word leading_zeros(Modifiers m, Word a) { return m.type().bits - width_of(a & m.type().mask); }

Word find_leading(Modifiers m, Word a) {
  const Type& type = m.type();
  const int width = width_of(((a & type.sign) != 0 ? ~a : a) & type.mask);
  if (width == 0) return not_found;
  return m.has(Flag::ShiftAmount) ? type.bits - width : width - 1;
}

Word find_nth_set(Modifiers /*m*/, Word mask, Word base, Word offset) {
  Signed wanted = static_cast<std::int32_t>(offset);
  Word position = as_u32(base);
  if (wanted == 0) return position < 32 && (mask >> position & 1) != 0 ? position : not_found;
  const Signed step = wanted > 0 ? 1 : -1;
  for (; position < 32; position += step) {
    if ((mask >> position & 1) != 0) wanted -= step;
    if (wanted == 0) return position;
  }
  return not_found;
}

Word reverse_bits(Modifiers m, Word a) {
  Word result = 0;
  for (int bit = 0; bit < m.type().bits; ++bit) result = result << 1 | (a >> bit & 1);
  return result;
}

/// A position or a length for `bfe` and `bfi`. The 32-bit forms read only its lowest byte.
int field_number(Modifiers m, Word value) {
  return static_cast<int>(std::min<Word>(value & low_bits(m.type().bits == 32 ? 8 : 32), 64));
}

Word extract_field(Modifiers m, Word a, Word position, Word length) {
  const int bits = field_number(m, length);
  if (bits == 0) return 0;
  const Type field = m.type().is_signed() ? signed_type({}, bits) : unsigned_type({}, bits);
  return field.extended(shift_right(m, a, field_number(m, position)));
}

Word insert_field(Modifiers m, Word field, Word into, Word position, Word length) {
  const int start = field_number(m, position);
  const Word mask = shift_left(m, low_bits(field_number(m, length)), start);
  return (shift_left(m, field, start) & mask) | (into & ~mask & m.type().mask);
}

Word extend_field(Modifiers m, Word a, Word length) {
  return extract_field(m, a, 0, count_of(m, length));
}

Word bit_mask(Modifiers m, Word position, Word length) {
  return as_u32(low_bits(count_of(m, length)) << count_of(m, position));
}

/// Each digit of the selector picks a byte, or with its top bit set that byte's sign.
Word permute(Modifiers /*m*/, Word a, Word b, Word selector) {
  const Word bytes = b << 32 | as_u32(a);
  Word result = 0;
  for (int index = 0; index < 4; ++index) {
    const Word digit = selector >> (4 * index);
    const Word byte = bytes >> (8 * (digit & 7)) & 0xff;
    result |= ((digit & 8) != 0 ? (byte >> 7) * 0xff : byte) << (8 * index);
  }
  return result;
}

/// A mode of `prmt` is four selectors, the first in the lowest bits.
template <Word Selectors>
Word permute_in_mode(Modifiers m, Word a, Word b, Word choice) {
  return permute(m, a, b, Selectors >> (16 * (choice & 3)));
}

}  // namespace

std::span<const Rule> bit_rules() {
  static constexpr auto rules = std::to_array<Rule>({
      {"and", "BITS|pred", vectorised<bitwise_and>},
      {"or", "BITS|pred", vectorised<bitwise_or>},
      {"xor", "BITS|pred", vectorised<bitwise_xor>},
      {"not", "BITS|pred", vectorised<bitwise_not>},
      {"cnot", "BITS", each<logical_not>},
      {"lop3", "b32", each<look_up>},
      {"lop3", "and|or b32", each<look_up_and_test>},
      {"shl", "BITS", vectorised<shift_left>},
      {"shr", "BITS|INTEGER", vectorised<shift_right>},
      {"shf", "l|r clamp|wrap b32", each<funnel_shift>},
      {"popc", "b32|b64", each<count_ones>},
      {"clz", "b32|b64", each<leading_zeros>},
      {"bfind", "shiftamt? INT32|INT64", each<find_leading>},
      {"fns", "b32", each<find_nth_set>},
      {"brev", "b32|b64", each<reverse_bits>},
      {"bfe", "INT32|INT64", each<extract_field>},
      {"bfi", "b32|b64", each<insert_field>},
      {"szext", "clamp|wrap INT32", each<extend_field>},
      {"bmsk", "clamp|wrap b32", each<bit_mask>},
      {"prmt", "b32", each<permute>},
      {"prmt", "b32 f4e", each<permute_in_mode<0x6543'5432'4321'3210>>},
      {"prmt", "b32 b4e", each<permute_in_mode<0x0123'7012'6701'5670>>},
      {"prmt", "b32 rc8", each<permute_in_mode<0x3333'2222'1111'0000>>},
      {"prmt", "b32 ecl", each<permute_in_mode<0x3333'3222'3211'3210>>},
      {"prmt", "b32 ecr", each<permute_in_mode<0x3210'2210'1110'0000>>},
      {"prmt", "b32 rc16", each<permute_in_mode<0x3232'1010'3232'1010>>},
  });
  return rules;
}

}  // namespace gridlens::calculate
