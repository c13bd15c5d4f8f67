#include "core/math/diophantine.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace gridlens {
namespace {

Wide modulo(Wide value, Wide modulus) { return value - floor_div(value, modulus) * modulus; }

/// The inverse of `value` modulo `modulus`, which share no factor.
Wide modular_inverse(Wide value, Wide modulus) {
  Wide remainder = modulus;
  Wide factor = 0;
  for (Wide next_factor = 1; value != 0;) {
    const Wide quotient = remainder / value;
    remainder = std::exchange(value, remainder - quotient * value);
    factor = std::exchange(next_factor, factor - quotient * next_factor);
  }
  return modulo(factor, modulus);
}

/// A depth-first search from the largest coefficient down. Each level tries only the values that
/// leave a remainder within reach of the later terms and divisible by their common factor.
class Search {
 public:
  explicit Search(const std::vector<Term>& terms) : values_(terms.size()) {
    for (std::size_t i = 0; i < terms.size(); ++i) {
      const auto [coefficient, low, high] = terms[i];
      values_[i] = low;
      if (coefficient > 0) levels_.push_back({i, 1, coefficient, low, high});
      if (coefficient < 0) levels_.push_back({i, -1, -coefficient, -high, -low});
    }
    std::ranges::sort(levels_, std::greater{}, &Level::coefficient);
    for (std::size_t i = levels_.size(); i-- > 1;) {
      const Level& next = levels_[i];
      levels_[i - 1].rest_low = next.rest_low + Wide{next.coefficient} * next.low;
      levels_[i - 1].rest_high = next.rest_high + Wide{next.coefficient} * next.high;
      levels_[i - 1].rest_factor = std::gcd(next.rest_factor, next.coefficient);
    }
  }

  bool descend(std::size_t depth, Wide target) {
    if (depth == levels_.size()) return target == 0;
    const Level& level = levels_[depth];
    const Count common = std::gcd(level.coefficient, level.rest_factor);
    if (target % common != 0) return false;
    Wide value = std::max<Wide>(level.low, ceil_div(target - level.rest_high, level.coefficient));
    const Wide last =
        std::min<Wide>(level.high, floor_div(target - level.rest_low, level.coefficient));
    const Wide step = std::max<Count>(1, level.rest_factor / common);
    const Wide residue =
        modulo(target / common, step) * modular_inverse(level.coefficient / common % step, step);
    for (value += modulo(residue - value, step); value <= last && ++steps_ <= max_search_steps;
         value += step) {
      values_[level.term] = level.sign * static_cast<Count>(value);
      if (descend(depth + 1, target - value * level.coefficient)) return true;
    }
    return false;
  }

  [[nodiscard]] const std::vector<Count>& values() const { return values_; }

 private:
  struct Level {
    std::size_t term;
    Count sign;
    Count coefficient;
    Count low;
    Count high;
    Count rest_factor = 0;
    Wide rest_low = 0;
    Wide rest_high = 0;
  };

  std::vector<Level> levels_;
  std::vector<Count> values_;
  int steps_ = 0;
};

}  // namespace

std::optional<std::vector<Count>> solve(const std::vector<Term>& terms, Count target) {
  if (std::ranges::any_of(terms, [](const Term& term) { return term.low > term.high; })) return {};
  Search search(terms);
  if (!search.descend(0, target)) return {};
  return search.values();
}

}  // namespace gridlens
