#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "tests/support/instruction_forms.h"

// The recorded answers depend on every value made here.

namespace gridlens::test {
namespace {

using Bits = std::uint64_t;

/// The values of one kind of register: `parts` numbers side by side.
struct ValueKind {
  int bits = 0;
  int parts = 1;
  int fraction_bits = 0;  ///< 0 for an integer.
};

const ValueKind& value_kind(const std::string& name) {
  static const std::map<std::string, ValueKind> kinds{
      {"p", {1}},         {"s", {16}},         {"r", {32}},        {"l", {64}},
      {"n", {7}},         {"ss", {16, 2}},     {"q", {8, 4}},      {"h", {16, 1, 10}},
      {"b", {16, 1, 7}},  {"hh", {16, 2, 10}}, {"bb", {16, 2, 7}}, {"f", {32, 1, 23}},
      {"d", {64, 1, 52}}, {"e", {8, 2, 3}},    {"ee", {8, 4, 3}}};
  return kinds.at(name);
}

/// SplitMix64, which unlike the standard distributions is the same in every library.
struct SeededBits {
  Bits state = 0;

  Bits next() {
    Bits z = state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
  }
  int below(int limit) { return static_cast<int>(next() % limit); }
};

Bits ones(int count) { return count >= 64 ? ~Bits{0} : (Bits{1} << count) - 1; }

constexpr int edge_count = 40;

Bits integer_edge(ValueKind kind, int index) {
  const Bits top = Bits{1} << (kind.bits - 1);
  const Bits half = Bits{1} << (kind.bits / 2);
  const std::array<Bits, edge_count / 2> edges{
      0,  1,  2,   7,   8,      15,       16,       31,   32,      33,
      63, 64, 255, 256, 0x8000, 0x800000, half - 1, half, top - 1, top + 0x104};
  const Bits edge = edges.at(index / 2);
  return index % 2 == 0 ? edge : ~edge;
}

Bits float_edge(ValueKind kind, int index) {
  const Bits unit = Bits{1} << kind.fraction_bits;
  const Bits sign = Bits{1} << (kind.bits - 1);
  const Bits infinity = sign - unit;
  const Bits one = sign / 2 - unit;
  const auto power = [&](Bits exponent) {
    return std::min(one + exponent * unit, infinity - unit);
  };
  const std::array<Bits, edge_count / 2> edges{0,
                                               1,
                                               unit / 2,
                                               unit - 1,
                                               unit,
                                               unit + 1,
                                               one - unit,
                                               one - 1,
                                               one,
                                               one + 1,
                                               one + unit / 2,
                                               power(1) + unit / 4,
                                               power(15),
                                               power(31),
                                               power(63),
                                               infinity - 1,
                                               infinity,
                                               infinity + 1,
                                               infinity + unit / 2 + 2,
                                               sign - 1};
  return edges.at(index / 2) | (index % 2 == 0 ? 0 : sign);
}

Bits random_integer(ValueKind kind, int style, SeededBits& random) {
  const Bits value = random.next();
  if (style % 2 == 0) return value;
  const Bits small = value & ones(random.below(kind.bits + 1));
  return style % 4 == 1 ? small : ~small;
}

constexpr int style_count = 12;

/// A style is a range of exponents: where sums cancel, where products underflow, and so on.
Bits random_float(ValueKind kind, int style, SeededBits& random) {
  const int top = (1 << (kind.bits - 1 - kind.fraction_bits)) - 2;
  const int bias = top / 2;
  const std::array<std::pair<int, int>, style_count> ranges{{{0, top},
                                                             {bias - 1, bias + 1},
                                                             {bias - 1, bias + 1},
                                                             {bias - 4, bias + 4},
                                                             {bias - 12, bias + 8},
                                                             {bias - 28, bias + 18},
                                                             {bias, bias + 65},
                                                             {0, 2},
                                                             {0, 0},
                                                             {bias / 2 - 8, bias / 2 + 1},
                                                             {bias * 3 / 2 - 2, bias * 3 / 2 + 1},
                                                             {top - 2, top}}};
  const int least = std::max(ranges.at(style).first, 0);
  const Bits exponent = least + random.below(std::min(ranges.at(style).second, top) - least + 1);
  // Short fractions make ties.
  const Bits cleared = random.below(3) == 0 ? ones(random.below(kind.fraction_bits + 1)) : 0;
  const Bits sign = random.next() & 1;
  return sign << (kind.bits - 1) | exponent << kind.fraction_bits |
         (random.next() & ones(kind.fraction_bits) & ~cleared);
}

Bits input_value(const std::vector<FormInput>& inputs, std::size_t row, int thread) {
  const FormInput& input = inputs[row];
  const ValueKind kind = value_kind(input.kind);
  SeededBits random{row << 32 | static_cast<Bits>(thread)};
  // A matrix product mixes a warp's values, so they share a style and few are edges.
  const bool matrix = std::ranges::adjacent_find(inputs) != inputs.end();
  SeededBits styles{Bits{1} << 48 | static_cast<Bits>(matrix ? thread / 32 : thread)};
  const bool alike = styles.below(2) == 0;
  int style = styles.below(style_count);
  for (int operand = 0; operand < input.operand && !alike; ++operand)
    style = styles.below(style_count);

  const bool paired = thread < edge_count * edge_count;
  Bits value = 0;
  for (int part = 0; part < kind.parts; ++part) {
    int edge = random.below(edge_count);
    if (!matrix && part == 0 && row < 2)
      edge = (row == 0 ? thread : thread / edge_count) % edge_count;
    const bool is_edge = matrix ? paired && random.below(32) == 0 : paired;
    Bits bits = 0;
    if (kind.fraction_bits == 0)
      bits = is_edge ? integer_edge(kind, edge) : random_integer(kind, style, random);
    else
      bits = is_edge ? float_edge(kind, edge) : random_float(kind, style, random);
    value |= (bits & ones(kind.bits)) << (part * kind.bits);
  }
  return value;
}

}  // namespace

std::string form_input_bytes(const std::vector<FormInput>& inputs) {
  std::string bytes;
  for (std::size_t row = 0; row < inputs.size(); ++row) {
    for (int thread = 0; thread < form_cases; ++thread) {
      const auto value = std::bit_cast<std::array<char, 8>>(input_value(inputs, row, thread));
      bytes.append(value.begin(), value.end());
    }
  }
  return bytes;
}

}  // namespace gridlens::test
