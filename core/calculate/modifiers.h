#pragma once

#include <optional>
#include <string_view>

#include "core/calculate/calculation.h"
#include "core/calculate/types.h"

namespace gridlens::calculate {

/// What one word of an instruction's name says at run time.
enum class Flag : std::uint8_t {
  // A comparison is the set of outcomes for which it is true.
  Less,
  Equal,
  Greater,
  Unordered,
  And,
  Or,
  Xor,
  Add,
  Subtract,
  Min,
  Max,
  High,
  Left,
  Clamp,
  ShiftAmount,
  Ftz,
  Sat,
  SatFinite,
  Relu,
  Nan,
  Abs,
  XorSign,
  Whole,
  NegateProduct,
  NegateAddend,
};

// Only `contract` writes these three modifiers, since no PTX text can spell them.
/// A product has two more results: its factors, for an `fma` to multiply.
inline constexpr std::string_view with_factors = "-factors";
inline constexpr std::string_view negated_product = "-ab";
inline constexpr std::string_view negated_addend = "-c";

/// An instruction's flags, its rounding and up to four types, packed into a `Mode`.
struct Modifiers {
  static constexpr int rounding_at = 28;
  static constexpr int types_at = 32;
  static constexpr int type_bits = 6;
  static constexpr int most_types = 4;
  /// A family may keep what it likes from this bit on.
  static constexpr int spare_at = types_at + most_types * type_bits;

  Mode mode = 0;

  [[nodiscard]] static constexpr Mode of(Flag flag) { return Mode{1} << static_cast<int>(flag); }
  [[nodiscard]] static constexpr Mode of(Rounding rounding) {
    return static_cast<Mode>(rounding) << rounding_at;
  }
  [[nodiscard]] static constexpr Mode of_type(std::string_view name, int position = 0) {
    return Mode{type_number(name)} << (types_at + position * type_bits);
  }

  /// 1 or 0.
  [[nodiscard]] constexpr Word bit(Flag flag) const { return mode >> static_cast<int>(flag) & 1; }
  [[nodiscard]] constexpr bool has(Flag flag) const { return bit(flag) != 0; }
  [[nodiscard]] constexpr Rounding rounding() const {
    return static_cast<Rounding>(mode >> rounding_at & 7);
  }
  /// In the order in which they are written.
  [[nodiscard]] constexpr const Type& type(int position = 0) const {
    return types[mode >> (types_at + position * type_bits) & low_bits(type_bits)];
  }
};

/// Whether `word` is among choices such as "min|max". A word in capitals stands for a set that
/// many instructions share, such as ROUND.
[[nodiscard]] bool is_among(std::string_view word, std::string_view choices);

/// None unless the modifiers fill the slots of a pattern such as "ROUND? ftz? f16|f32", with none
/// left over. A slot that ends in `?` may stay empty. Only the order of the types matters.
[[nodiscard]] std::optional<Modifiers> match(const ptx::Instruction& instruction,
                                             std::string_view pattern);

}  // namespace gridlens::calculate
