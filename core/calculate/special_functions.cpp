#include "core/calculate/special_functions.h"

#include <cmath>
#include <numbers>

namespace gridlens::calculate::special {
namespace {

double value_of(Word x) { return std::bit_cast<double>(encode(decode(f32.flushed(x), f32), f64)); }

Word bits_of(double value) {
  if (std::isnan(value)) return f32.nan();
  return f32.flushed(encode(decode(std::bit_cast<Word>(value), f64), f32));
}

double radians(Word turns) { return 2 * std::numbers::pi * std::fmod(value_of(turns), 1); }

}  // namespace

Word reciprocal(Word x) { return bits_of(1 / value_of(x)); }
Word root(Word x) { return bits_of(std::sqrt(value_of(x))); }
Word reciprocal_root(Word x) { return bits_of(1 / std::sqrt(value_of(x))); }
Word log2(Word x) { return bits_of(std::log2(value_of(x))); }
Word exp2(Word x) { return bits_of(std::exp2(value_of(x))); }
Word sine(Word x) { return bits_of(std::sin(radians(x))); }
Word cosine(Word x) { return bits_of(std::cos(radians(x))); }
Word tanh(Word x) { return (x & f32.infinity()) == 0 ? x : bits_of(std::tanh(value_of(x))); }

}  // namespace gridlens::calculate::special
