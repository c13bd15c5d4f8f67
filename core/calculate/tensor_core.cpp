#include "core/calculate/tensor_core.h"

#include <algorithm>
#include <limits>

namespace gridlens::calculate {
namespace {

/// Every term is aligned to the largest exponent and cut off this many bits after the point.
constexpr int kept_fraction_bits = 25;

Word not_finite(std::span<const Real> a, std::span<const Real> b, Real total, Format sums) {
  for (std::size_t index = 0; index < a.size(); ++index) {
    const Real term = product(a[index], b[index]);
    if (term.kind != Real::Kind::Finite) total = sum(total, term);
  }
  return total.is_nan() ? sums.nan() : encode(total, sums);
}

}  // namespace

Word fused_dot_product(std::span<const Real> a, std::span<const Real> b, Format factors,
                       Word addend, Format sums) {
  const Real start = decode(addend, sums);
  if (start.kind != Real::Kind::Finite) return not_finite(a, b, start, sums);

  // A product is not normalised: its exponent is the sum of its factors'.
  int top =
      start.is_zero() ? std::numeric_limits<int>::min() / 2 : start.exponent + sums.fraction_bits;
  for (std::size_t index = 0; index < a.size(); ++index) {
    if (a[index].kind != Real::Kind::Finite || b[index].kind != Real::Kind::Finite)
      return not_finite(a, b, start, sums);
    if (!a[index].is_zero() && !b[index].is_zero())
      top = std::max(top, a[index].exponent + b[index].exponent + 2 * factors.fraction_bits);
  }

  const int unit = top - kept_fraction_bits;
  std::int64_t total = 0;
  const auto add = [&](bool negative, int exponent, Word significand) {
    const int shift = std::clamp(unit + 32 - exponent, 0, 63);
    const auto aligned = static_cast<std::int64_t>(significand << 32 >> shift);
    total += negative ? -aligned : aligned;
  };
  add(start.negative, start.exponent, static_cast<Word>(start.significand));
  for (std::size_t index = 0; index < a.size(); ++index) {
    add(a[index].negative != b[index].negative, a[index].exponent + b[index].exponent,
        static_cast<Word>(a[index].significand) * static_cast<Word>(b[index].significand));
  }

  const Real result{Real::Kind::Finite, total < 0, unit,
                    static_cast<Word>(total < 0 ? -total : total)};
  const Word bits = sums == f16 ? encode(result, sums) : truncated(result, sums);
  // It never gives -0.
  return bits == sums.sign() ? 0 : bits;
}

}  // namespace gridlens::calculate
