#include "core/calculate/rule.h"

// The video instructions on whole registers. Those that select a part, as in `%r1.b0`, are left
// out.

namespace gridlens::calculate {
namespace {

using VideoStep = Signed (*)(Modifiers, Signed, Signed);

Signed video_add(Modifiers /*m*/, Signed a, Signed b) { return a + b; }
Signed video_subtract(Modifiers /*m*/, Signed a, Signed b) { return a - b; }
Signed video_distance(Modifiers /*m*/, Signed a, Signed b) { return a < b ? b - a : a - b; }
Signed video_min(Modifiers /*m*/, Signed a, Signed b) { return std::min(a, b); }
Signed video_max(Modifiers /*m*/, Signed a, Signed b) { return std::max(a, b); }
Signed video_average(Modifiers /*m*/, Signed a, Signed b) {
  return (a + b + (a + b >= 0 ? 1 : 0)) >> 1;
}
Signed video_compare(Modifiers m, Signed a, Signed b) {
  return static_cast<Signed>(holds(m, a, b));
}

Signed video_shift(Modifiers m, Signed a, Signed b) {
  const Signed count = m.has(Flag::Clamp) ? std::min<Signed>(b, 32) : b & 31;
  return m.has(Flag::Left) ? a << count : a >> count;
}

/// One of the `parts` parts of the result, before the secondary operation.
Signed video_part(Modifiers m, VideoStep step, int parts, int index, Word a, Word b) {
  const auto narrowed = [&](int position) {
    return m.type(position).is_signed() ? signed_type({}, 32 / parts)
                                        : unsigned_type({}, 32 / parts);
  };
  // `vset` names no type for its result.
  const int first = m.type(2).bits == 0 ? 0 : 1;
  const Signed result = step(m, static_cast<Signed>(narrowed(first).part(a, index)),
                             static_cast<Signed>(narrowed(first + 1).part(b, index)));
  if (!m.has(Flag::Sat)) return result;
  // The machine code for a whole u32 has no upper limit.
  if (parts == 1 && !m.type().is_signed()) return std::max<Signed>(result, 0);
  return static_cast<Signed>(clamped(narrowed(0), result));
}

Word video_word(Modifiers m, VideoStep step, int parts, Word a, Word b, Word c) {
  const int bits = 32 / parts;
  const Type to = m.type(2).bits == 0 ? unsigned_type({}, 32) : m.type();
  Word result = m.has(Flag::Add) ? c : 0;
  for (int index = 0; index < parts; ++index) {
    const auto part = static_cast<Word>(video_part(m, step, parts, index, a, b));
    result += m.has(Flag::Add) ? part : (part & low_bits(bits)) << (index * bits);
  }
  return to.extended(result);
}

template <VideoStep Step, int Parts>
Word video(Modifiers m, Word a, Word b, Word c) {
  return video_word(m, Step, Parts, a, b, c);
}

template <VideoStep Step>
Word plain_video(Modifiers m, Word a, Word b) {
  return video_word(m, Step, 1, a, b, 0);
}

}  // namespace

std::span<const Rule> video_rules() {
  constexpr std::string_view plain = "INT32 INT32 INT32 sat?";
  constexpr std::string_view adding = "INT32 INT32 INT32 add";
  constexpr std::string_view packed = "INT32 INT32 INT32 sat|add?";
  static constexpr auto rules = std::to_array<Rule>({
      {"vadd", plain, each<plain_video<video_add>>},
      {"vadd", adding, each<video<video_add, 1>>},
      {"vadd2", packed, each<video<video_add, 2>>},
      {"vadd4", packed, each<video<video_add, 4>>},
      {"vsub", plain, each<plain_video<video_subtract>>},
      {"vsub", adding, each<video<video_subtract, 1>>},
      {"vsub2", packed, each<video<video_subtract, 2>>},
      {"vsub4", packed, each<video<video_subtract, 4>>},
      {"vabsdiff", plain, each<plain_video<video_distance>>},
      {"vabsdiff", adding, each<video<video_distance, 1>>},
      {"vabsdiff2", packed, each<video<video_distance, 2>>},
      {"vabsdiff4", packed, each<video<video_distance, 4>>},
      {"vmin", plain, each<plain_video<video_min>>},
      {"vmin", adding, each<video<video_min, 1>>},
      {"vmin2", packed, each<video<video_min, 2>>},
      {"vmin4", packed, each<video<video_min, 4>>},
      {"vmax", plain, each<plain_video<video_max>>},
      {"vmax", adding, each<video<video_max, 1>>},
      {"vmax2", packed, each<video<video_max, 2>>},
      {"vmax4", packed, each<video<video_max, 4>>},
      {"vavrg2", packed, each<video<video_average, 2>>},
      {"vavrg4", packed, each<video<video_average, 4>>},
      {"vset", "INT32 INT32 ORDER", each<plain_video<video_compare>>},
      {"vset", "INT32 INT32 ORDER add", each<video<video_compare, 1>>},
      {"vset2", "INT32 INT32 ORDER add?", each<video<video_compare, 2>>},
      {"vset4", "INT32 INT32 ORDER add?", each<video<video_compare, 4>>},
      {"vshl|vshr", "INT32 INT32 u32 clamp|wrap", each<plain_video<video_shift>>},
      {"vshl|vshr", "INT32 INT32 u32 clamp|wrap add", each<video<video_shift, 1>>},
  });
  return rules;
}

}  // namespace gridlens::calculate
