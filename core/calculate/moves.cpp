#include "core/calculate/rule.h"

namespace gridlens::calculate {
namespace {

Word move_value(Modifiers m, Word a) { return m.type().extended(a); }

Word join_halves(int bits, Word low, Word high) {
  return (low & low_bits(bits / 2)) | (high & low_bits(bits / 2)) << (bits / 2);
}

Word pack_two(Modifiers m, Word a, Word b) { return join_halves(m.type().bits, a, b); }

Word pack_four(Modifiers m, Word a, Word b, Word c, Word d) {
  const int bits = m.type().bits;
  return join_halves(bits, join_halves(bits / 2, a, b), join_halves(bits / 2, c, d));
}

template <int Count>
std::array<Word, Count> unpack(Modifiers m, Word a) {
  const Type piece = unsigned_type({}, m.type().bits / Count);
  std::array<Word, Count> pieces{};
  for (int index = 0; index < Count; ++index) pieces[index] = piece.part(a, index);
  return pieces;
}

Word select(Modifiers m, Word a, Word b, Word p) {
  return m.type().extended(b ^ ((a ^ b) & -(p & 1)));
}

Word select_by_sign(Modifiers m, Word a, Word b, Word c) {
  if (!m.type(1).is_float()) return select(m, a, b, ~c >> 31);
  const Word bits = m.has(Flag::Ftz) ? f32.flushed(c) : c;
  const bool negative = (bits & f32.sign()) != 0 && f32.magnitude(bits) != 0;
  return select(m, a, b, truth(!negative && !f32.is_nan(bits)));
}

}  // namespace

std::span<const Rule> move_rules() {
  static constexpr auto rules = std::to_array<Rule>({
      {"mov", "BITS|INTEGER|f32|f64|pred", vectorised<move_value>},
      {"mov", "BITS", each<pack_two>},
      {"mov", "b32|b64", each<pack_four>},
      {"mov", "BITS", each<unpack<2>>},
      {"mov", "b32|b64", each<unpack<4>>},
      {"selp", "BITS|INTEGER|f32|f64", vectorised<select>},
      {"slct", "BITS|INTEGER|f32|f64 s32", each<select_by_sign>},
      {"slct", "ftz? BITS|INTEGER|f32|f64 f32", each<select_by_sign>},
  });
  return rules;
}

}  // namespace gridlens::calculate
