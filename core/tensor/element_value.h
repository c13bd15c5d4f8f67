#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/tensor/element_type.h"
#include "core/trace/contents.h"

namespace gridlens {

/// How one component of an element stores a number. Its bits are the low ones of a word.
struct NumberFormat {
  enum class Kind : std::uint8_t {
    Signed,
    Unsigned,
    Float,
    FiniteFloat,  ///< It has no infinity, and its largest exponent holds numbers too.
  };

  Kind kind = Kind::Unsigned;
  int bytes = 1;
  int fraction_bits = 0;

  [[nodiscard]] bool integral() const { return kind == Kind::Signed || kind == Kind::Unsigned; }
  [[nodiscard]] double number(std::uint64_t bits) const;
  /// The nearest float, ties to even. The 8-bit ones saturate, as CUDA's conversions do.
  [[nodiscard]] std::uint64_t float_bits(double value) const;
  /// An integer wraps, and a float rounds.
  [[nodiscard]] std::uint64_t whole_bits(Count value) const;
  /// The bits of one component of an element.
  [[nodiscard]] std::uint64_t bits_in(std::string_view element, Count component) const;

  friend bool operator==(const NumberFormat&, const NumberFormat&) = default;
};

[[nodiscard]] NumberFormat format_of(const ElementType& type);

[[nodiscard]] std::string element_at(const Contents& contents, const ElementType& type,
                                     Count element);

/// One component of an element's bytes.
[[nodiscard]] double value_of(const ElementType& type, std::string_view element,
                              Count component = 0);

/// "0.1", "-7" or "(1, 2.5)": the fewest digits that read back as the same bits.
[[nodiscard]] std::string value_text(const ElementType& type, std::string_view element);

}  // namespace gridlens
