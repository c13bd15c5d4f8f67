#include "core/calculate/modifiers.h"

#include <map>
#include <utility>
#include <vector>

namespace gridlens::calculate {
namespace {

template <class... Parts>
constexpr Mode mode_of(Parts... parts) {
  return (Modifiers::of(parts) | ...);
}

Mode meaning_of(std::string_view word) {
  using enum Flag;
  static const std::map<std::string_view, Mode> meanings{
      {"eq", mode_of(Equal)},
      {"ne", mode_of(Less, Greater)},
      {"lt", mode_of(Less)},
      {"le", mode_of(Less, Equal)},
      {"gt", mode_of(Greater)},
      {"ge", mode_of(Greater, Equal)},
      {"lo", mode_of(Less)},
      {"ls", mode_of(Less, Equal)},
      {"hi", mode_of(Greater, High)},
      {"hs", mode_of(Greater, Equal)},
      {"equ", mode_of(Equal, Unordered)},
      {"neu", mode_of(Less, Greater, Unordered)},
      {"ltu", mode_of(Less, Unordered)},
      {"leu", mode_of(Less, Equal, Unordered)},
      {"gtu", mode_of(Greater, Unordered)},
      {"geu", mode_of(Greater, Equal, Unordered)},
      {"num", mode_of(Less, Equal, Greater)},
      {"nan", mode_of(Unordered)},
      {"and", mode_of(And)},
      {"or", mode_of(Or)},
      {"xor", mode_of(Xor)},
      {"add", mode_of(Add)},
      {"sub", mode_of(Subtract)},
      {"subc", mode_of(Subtract)},
      {"min", mode_of(Min)},
      {"max", mode_of(Max)},
      {"l", mode_of(Left)},
      {"vshl", mode_of(Left)},
      {"clamp", mode_of(Clamp)},
      {"shiftamt", mode_of(ShiftAmount)},
      {"ftz", mode_of(Ftz)},
      {"sat", mode_of(Sat)},
      {"satfinite", mode_of(SatFinite)},
      {"relu", mode_of(Relu)},
      {"NaN", mode_of(Nan)},
      {"abs", mode_of(Abs)},
      {"xorsign", mode_of(XorSign)},
      {negated_product, mode_of(NegateProduct)},
      {negated_addend, mode_of(NegateAddend)},
      {"rz", mode_of(Rounding::TowardZero)},
      {"rm", mode_of(Rounding::Down)},
      {"rp", mode_of(Rounding::Up)},
      {"rna", mode_of(Rounding::NearestAway)},
      {"rni", mode_of(Whole)},
      {"rzi", mode_of(Whole, Rounding::TowardZero)},
      {"rmi", mode_of(Whole, Rounding::Down)},
      {"rpi", mode_of(Whole, Rounding::Up)},
  };
  const auto found = meanings.find(word);
  return found == meanings.end() ? 0 : found->second;
}

constexpr auto shared_sets = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"BITS", "b16|b32|b64"},
    {"SIGNED", "s16|s32|s64"},
    {"UNSIGNED", "u16|u32|u64"},
    {"INTEGER", "s16|s32|s64|u16|u32|u64"},
    {"INT32", "s32|u32"},
    {"INT64", "s64|u64"},
    {"BYTE", "s8|u8"},
    {"HALF", "f16|f16x2"},
    {"BFLOAT", "bf16|bf16x2"},
    {"ROUND", "rn|rz|rm|rp"},
    {"WHOLE", "rni|rzi|rmi|rpi"},
    {"ORDER", "eq|ne|lt|le|gt|ge"},
    {"UNORDERED", "equ|neu|ltu|leu|gtu|geu|num|nan"},
    {"COMPARE", "ORDER|UNORDERED|lo|ls|hi|hs"},
    {"BOOLEAN", "and|or|xor"},
    {"FLOAT", "f16|bf16|f32|f64"},
    {"NARROW", "e4m3x2|e5m2x2|e3m2x2|e2m3x2|e2m1x2"},
    {"SCALAR", "BITS|INTEGER|FLOAT"},
});

/// Takes the text up to the separator off the front.
std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view front = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(front.size() + 1, text.size()));
  return front;
}

}  // namespace

bool is_among(std::string_view word, std::string_view choices) {
  while (!choices.empty()) {
    const std::string_view choice = take_until(choices, '|');
    const auto* set =
        std::ranges::find(shared_sets, choice, [](auto& entry) { return entry.first; });
    if (set == shared_sets.end() ? word == choice : is_among(word, set->second)) return true;
  }
  return false;
}

std::optional<Modifiers> match(const ptx::Instruction& instruction, std::string_view pattern) {
  std::vector<std::string_view> words;
  std::vector<std::string_view> type_names;
  Mode mode = meaning_of(instruction.opcode);
  for (const std::string& word : instruction.modifiers) {
    if (type_number(word) == 0) {
      mode |= meaning_of(word);
      words.emplace_back(word);
    } else {
      if (type_names.size() == Modifiers::most_types) return std::nullopt;
      mode |= Modifiers::of_type(word, static_cast<int>(type_names.size()));
      type_names.emplace_back(word);
    }
  }
  while (!pattern.empty()) {
    std::string_view slot = take_until(pattern, ' ');
    const bool optional = slot.ends_with('?');
    if (optional) slot.remove_suffix(1);
    const auto fits = [&](std::string_view word) { return is_among(word, slot); };
    if (const auto word = std::ranges::find_if(words, fits); word != words.end())
      words.erase(word);
    else if (!type_names.empty() && fits(type_names.front()))
      type_names.erase(type_names.begin());
    else if (!optional)
      return std::nullopt;
  }
  if (!words.empty() || !type_names.empty()) return std::nullopt;
  return Modifiers{mode};
}

}  // namespace gridlens::calculate
