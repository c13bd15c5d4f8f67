#include <utility>

#include "core/calculate/floats.h"
#include "core/calculate/matrix.h"

// Volta's `mma.m8n8k4` for f16, in which each set of 8 lanes multiplies matrices of its own. Hopper
// has no such instruction: it computes each element with f32 `fma`s.

namespace gridlens::calculate {
namespace {

constexpr Mode a_by_columns = Mode{1} << Modifiers::spare_at;
constexpr Mode b_by_rows = a_by_columns << 1;
constexpr Modifiers in_f32{Modifiers::of_type("f32")};

/// As an f32.
Word element_in(const Lanes* const* registers, const Type& type, int lane, int element) {
  const int parts = 32 / type.bits;
  return encode(
      decode(type.part((*registers[element / parts])[lane], element % parts), type.format), f32);
}

using Quad = std::array<Word, 4>;

/// A row of A or a column of B. Lines 4 to 7 are 16 lanes further on.
Quad line_in(const Lanes* const* registers, const Type& type, bool crosswise, int lane, int line) {
  const int first = (lane & 12) + line / 4 * 16;
  Quad elements{};
  for (int k = 0; k < 4; ++k) {
    elements.at(k) = crosswise ? element_in(registers, type, first + k, line % 4)
                               : element_in(registers, type, first + line % 4, k);
  }
  return elements;
}

/// For an f32 result the products are summed in one chain, and for an f16 result in two.
Word quad_dot_product(const Type& to, const Quad& a, const Quad& b, Word c) {
  const std::size_t chain = to.bits == 16 ? 2 : 4;
  for (std::size_t start = 0; start < 4; start += chain) {
    Word total = to.bits == 16 ? f32.sign() : 0;
    for (std::size_t k = start; k < start + chain; ++k)
      total = float_fma(in_f32, a.at(k), b.at(k), total);
    c = float_add(in_f32, c, total);
  }
  return c;
}

/// With f16 sums a lane holds a row. With f32 sums it trades bit 1 of its row for that of its
/// columns.
int traded(const Type& sums, int mine, int other) {
  return sums.bits == 16 ? mine : (mine & ~2) | (other & 2);
}

void multiply_quad_pairs(Mode mode, const Lanes* const* sources, Lanes* const* results) {
  const Modifiers m{mode};
  const Type& to = m.type(0);
  const Type& from = m.type(3);
  const int parts = 32 / to.bits;
  std::array<Lanes, 8> d{};
  for (int lane = 0; lane < warp_size; ++lane) {
    for (int element = 0; element < 8; ++element) {
      const int row = traded(to, lane % 4, element) + lane / 16 * 4;
      const int column = traded(to, element, lane);
      const Word total = quad_dot_product(
          to, line_in(sources, m.type(1), (mode & a_by_columns) != 0, lane, row),
          line_in(sources + 2, m.type(2), (mode & b_by_rows) != 0, lane, column),
          element_in(sources + 4, from, (lane & ~3) + traded(from, row % 4, column),
                     traded(from, column, row)));
      d.at(element / parts)[lane] |= float_result(m, decode(total, f32))
                                     << (element % parts * to.bits);
    }
  }
  for (int index = 0; index < 8 / parts; ++index) *results[index] = d.at(index);
}

}  // namespace

std::optional<Calculation> find_quad_pair_product(const ptx::Instruction& instruction) {
  const auto m = match(instruction, "sync aligned m8n8k4 row|col row|col f16|f32 f16 f16 f16|f32");
  if (!m || instruction.operands.size() != 4) return std::nullopt;
  const std::array registers{m->type(0).bits / 4, 2, 2, m->type(3).bits / 4};
  if (!std::ranges::equal(instruction.operands, registers,
                          [](const ptx::Operand& operand, int count) {
                            return std::cmp_equal(values_in(operand), count);
                          })) {
    return std::nullopt;
  }
  std::vector<std::string> layouts = instruction.modifiers;
  std::erase_if(layouts, [](const std::string& word) { return !is_among(word, "row|col"); });
  const Mode mode =
      m->mode | (layouts[0] == "col" ? a_by_columns : 0) | (layouts[1] == "row" ? b_by_rows : 0);
  return Calculation{.run = multiply_quad_pairs, .mode = mode, .collective = true};
}

}  // namespace gridlens::calculate
