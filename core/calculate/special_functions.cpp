#include "core/calculate/special_functions.h"

#include <algorithm>
#include <string>
#include <vector>

#include "core/base/csv.h"
#include "core/base/embedded.h"

// The unit cuts a function's range into equal segments and evaluates a parabola on each, in fixed
// point. `special-functions.csv` holds the coefficients that an H100's results imply.

namespace gridlens::calculate::special {
namespace {

constexpr int position_bits = 17;  ///< Of a position within a segment.
constexpr int point = 40;          ///< The fraction bits of a parabola's value.

struct Parabola {
  std::int64_t constant = 0;
  std::int64_t linear = 0;
  std::int64_t square = 0;
};

using Segments = std::vector<Parabola>;

Segments segments_of(const std::string& function) {
  static const auto rows = read_table(embedded_text("hardware/special-functions.csv"));
  Segments segments;
  for (const CsvRow& row : rows) {
    if (row.at("function") != function) continue;
    segments.push_back({std::stoll(row.at("constant")), std::stoll(row.at("linear")),
                        std::stoll(row.at("square"))});
  }
  return segments;
}

/// The square over 2^19. The unit leaves out every partial product below that weight.
std::int64_t truncated_square(std::int64_t x) {
  std::int64_t square = 0;
#pragma GCC unroll 7
  for (int bit = 10; bit < position_bits; ++bit) {
    const std::int64_t lower = x & ((1 << bit) - 1);
    square += (x >> bit & 1) * ((1 << (2 * bit - 19)) + (lower >> (18 - bit)));
  }
  return square;
}

/// `x` is a fraction of the whole range, with `bits` bits.
std::int64_t evaluate(const Segments& segments, Word x, int bits = f32.fraction_bits) {
  const Word place = x * segments.size() << position_bits >> bits;
  const Parabola& parabola = segments[place >> position_bits];
  const auto position = static_cast<std::int64_t>(place & low_bits(position_bits));
  return parabola.constant + parabola.linear * position +
         parabola.square * truncated_square(position);
}

/// The f32 for `value` times 2 to the `exponent - point`, cut off and not rounded.
Word normalised(Word sign, std::int64_t value, int exponent) {
  const int width = width_of(value);
  const int field = exponent - point + width - 1 + f32.bias();
  if (value == 0 || field <= 0) return sign;
  if (field > 2 * f32.bias()) return sign | f32.infinity();
  const Word significand = static_cast<Word>(value) << (64 - width) >> (63 - f32.fraction_bits);
  return sign | (f32.least_normal() * (field - 1) + significand);
}

struct Argument {
  explicit Argument(Word x)
      : sign(x & f32.sign()),
        exponent(static_cast<int>(f32.magnitude(x) >> f32.fraction_bits) - f32.bias()),
        fraction(x & low_bits(f32.fraction_bits)) {}

  Word sign;
  int exponent;
  Word fraction;

  [[nodiscard]] bool is_zero() const { return exponent == -f32.bias(); }
  [[nodiscard]] bool is_finite() const { return exponent <= f32.bias(); }
  [[nodiscard]] bool is_nan() const { return !is_finite() && fraction != 0; }
  [[nodiscard]] bool is_negative() const { return sign != 0 && !is_zero(); }
  /// The low 32 bits or more of the magnitude in fixed point.
  [[nodiscard]] Word fixed(int fraction_bits) const {
    const int shift = exponent + fraction_bits - f32.fraction_bits;
    const Word significand = fraction | f32.least_normal();
    if (shift <= -32 || shift >= 32) return 0;
    return shift < 0 ? significand >> -shift : significand << shift;
  }
  /// Roots have one table for even exponents, and after it one for odd exponents.
  [[nodiscard]] std::int64_t evaluate_root(const Segments& segments) const {
    return evaluate(segments, f32.least_normal() * (exponent & 1) + fraction,
                    f32.fraction_bits + 1);
  }
};

/// The table is the first quarter of a turn. The second is its mirror image.
Word sine_after(const Argument& x, Word quarters, Word sign) {
  static const Segments segments = segments_of("sine");
  if (!x.is_finite()) return f32.nan();
  const Word angle = x.fixed(f32.fraction_bits + 2);
  quarters += angle >> f32.fraction_bits;
  const Word position = ((quarters & 1) != 0 ? ~angle : angle) & low_bits(f32.fraction_bits);
  return normalised((quarters & 2) != 0 ? sign ^ f32.sign() : sign, evaluate(segments, position),
                    0);
}

}  // namespace

Word reciprocal(Word x) {
  static const Segments segments = segments_of("reciprocal");
  const Argument a(x);
  if (a.is_nan()) return f32.nan();
  if (a.is_zero()) return a.sign | f32.infinity();
  return normalised(a.sign, evaluate(segments, a.fraction), -a.exponent);
}

Word root(Word x) {
  static const Segments segments = segments_of("root");
  const Argument a(x);
  if (a.is_nan() || a.is_negative()) return f32.nan();
  if (a.is_zero()) return a.sign;
  return a.is_finite() ? normalised(0, a.evaluate_root(segments), a.exponent >> 1) : f32.infinity();
}

Word reciprocal_root(Word x) {
  static const Segments segments = segments_of("reciprocal_root");
  const Argument a(x);
  if (a.is_nan() || a.is_negative()) return f32.nan();
  if (a.is_zero()) return a.sign | f32.infinity();
  if (!a.is_finite()) return 0;
  const bool power_of_four = a.fraction == 0 && a.exponent % 2 == 0;
  return normalised(0, power_of_four ? std::int64_t{1} << point : a.evaluate_root(segments),
                    -(a.exponent >> 1));
}

Word log2(Word x) {
  static const Segments segments = segments_of("log2");
  const Argument a(x);
  if (a.is_nan() || a.is_negative()) return f32.nan();
  if (a.is_zero()) return f32.sign() | f32.infinity();
  if (!a.is_finite()) return f32.infinity();
  if (a.exponent == 0 && a.fraction == 0) return 0;
  // The sum keeps 36 fraction bits, and is negated by taking its complement.
  const std::int64_t sum = (std::int64_t{a.exponent} << point) + evaluate(segments, a.fraction);
  return normalised(sum < 0 ? f32.sign() : 0, (sum < 0 ? ~sum : sum) >> (point - 36), point - 36);
}

Word exp2(Word x) {
  static const Segments segments = segments_of("exp2");
  const Argument a(x);
  if (a.is_nan()) return f32.nan();
  if (a.exponent >= 7) return a.sign != 0 ? 0 : f32.infinity();
  auto power = static_cast<std::int64_t>(a.fixed(f32.fraction_bits));
  // Only a whole number is negated exactly.
  if (a.sign != 0) power = (power & low_bits(f32.fraction_bits)) == 0 ? -power : ~power;
  return normalised(0, evaluate(segments, power & low_bits(f32.fraction_bits)),
                    static_cast<int>(power >> f32.fraction_bits));
}

Word sine(Word x) { return sine_after(Argument(x), 0, x & f32.sign()); }
Word cosine(Word x) { return sine_after(Argument(x), 1, 0); }

Word tanh(Word x) {
  constexpr int least = -8;
  constexpr int most = 2;
  static const std::vector<Segments> by_exponent = [] {
    std::vector<Segments> tables;
    for (int exponent = least; exponent <= most; ++exponent)
      tables.push_back(segments_of("tanh_" + std::to_string(exponent)));
    return tables;
  }();
  const Argument a(x);
  if (a.is_nan()) return f32.nan();
  if (a.exponent < least) return a.sign | f32.magnitude(x);
  if (a.exponent > most) return a.sign | f32.one();
  return normalised(a.sign, evaluate(by_exponent[a.exponent - least], a.fraction),
                    std::min(a.exponent + 1, 0));
}

}  // namespace gridlens::calculate::special
