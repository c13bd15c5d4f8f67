#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "core/calculate/soft_float.h"

namespace gridlens::calculate {

using Signed = std::int64_t;

/// A PTX type. All its members but `parts` describe one part of a pair such as `f16x2`.
struct Type {
  std::string_view name;
  int bits = 0;
  int parts = 1;
  Word mask = 0;
  Word sign = 0;  ///< The sign bit of a signed integer, else 0.
  Format format;

  [[nodiscard]] constexpr bool is_float() const { return format.exponent_bits != 0; }
  [[nodiscard]] constexpr bool is_signed() const { return sign != 0; }
  /// The low bits, extended to 64.
  [[nodiscard]] constexpr Word extended(Word value) const { return ((value & mask) ^ sign) - sign; }
  [[nodiscard]] constexpr Word part(Word value, int index) const {
    return extended(value >> (index * bits));
  }
  /// Compares as the integer does, whether that is signed or not.
  [[nodiscard]] constexpr Signed rank(Word value) const {
    return static_cast<Signed>((value & mask) ^ sign ^ Word{1} << 63);
  }
};

[[nodiscard]] constexpr Type unsigned_type(std::string_view name, int bits, int parts = 1) {
  return {name, bits, parts, low_bits(bits)};
}
[[nodiscard]] constexpr Type signed_type(std::string_view name, int bits, int parts = 1) {
  return {name, bits, parts, low_bits(bits), Word{1} << (bits - 1)};
}
[[nodiscard]] constexpr Type float_type(std::string_view name, int bits, Format format,
                                        int parts = 1) {
  return {name, bits, parts, low_bits(bits), 0, format};
}

inline constexpr std::array types{
    Type{},
    unsigned_type("pred", 1),
    unsigned_type("b1", 1),
    unsigned_type("b16", 16),
    unsigned_type("b32", 32),
    unsigned_type("b64", 64),
    unsigned_type("u2", 2),
    unsigned_type("u4", 4),
    unsigned_type("u8", 8),
    unsigned_type("u16", 16),
    unsigned_type("u32", 32),
    unsigned_type("u64", 64),
    unsigned_type("u16x2", 16, 2),
    signed_type("s2", 2),
    signed_type("s4", 4),
    signed_type("s8", 8),
    signed_type("s16", 16),
    signed_type("s32", 32),
    signed_type("s64", 64),
    signed_type("s16x2", 16, 2),
    float_type("f16", 16, f16),
    float_type("f16x2", 16, f16, 2),
    float_type("bf16", 16, bf16),
    float_type("bf16x2", 16, bf16, 2),
    float_type("tf32", 32, tf32),
    float_type("f32", 32, f32),
    float_type("f32x2", 32, f32, 2),
    float_type("f64", 64, f64),
    float_type("e5m2", 8, {5, 2}),
    float_type("e5m2x2", 8, {5, 2}, 2),
    float_type("e4m3", 8, {4, 3, Format::Specials::OneNan}),
    float_type("e4m3x2", 8, {4, 3, Format::Specials::OneNan}, 2),
    float_type("e3m2x2", 8, {3, 2, Format::Specials::None}, 2),
    float_type("e2m3x2", 8, {2, 3, Format::Specials::None}, 2),
    float_type("e2m1x2", 4, {2, 1, Format::Specials::None}, 2),
};

/// Its place in `types`; 0 for a word that is no type.
[[nodiscard]] constexpr std::size_t type_number(std::string_view name) {
  return static_cast<std::size_t>(std::ranges::find(types, name, &Type::name) - types.begin()) %
         types.size();
}

/// Holds a value of any integer type, signed or not.
__extension__ using Exact = __int128;

[[nodiscard]] constexpr Exact exact(const Type& type, Word value) {
  return type.is_signed() ? Exact{static_cast<Signed>(type.extended(value))}
                          : Exact{value & type.mask};
}

/// The nearest value that the type holds.
[[nodiscard]] constexpr Word clamped(const Type& type, Exact value) {
  return static_cast<Word>(std::clamp(value, -Exact{type.sign}, Exact{type.mask - type.sign}));
}

}  // namespace gridlens::calculate
