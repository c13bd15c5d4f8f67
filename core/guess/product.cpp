#include "core/guess/product.h"

#include <fmt/format.h>

#include "core/source/lexer.h"

namespace gridlens::guess {

Product growth_of(Count measure, const Names& values, const Doubled& doubled) {
  Product product;
  for (const auto& entry : values) {
    // Each power of the value doubles the measure, give or take a halo.
    for (Count grown = doubled(entry.first); measure > 0 && 2 * grown >= 3 * measure; grown /= 2)
      product.push_back(entry.first);
  }
  return product;
}

Count value_of(const Product& product, const Names& values) {
  Checked value = 1;
  for (const std::string& name : product) value = value * values.at(name);
  return std::max<Count>(value.saturated(), 1);
}

std::string quotient_text(const Product& product, Count divisor) {
  const std::string text = fmt::format("{}", fmt::join(product, " * "));
  return divisor > 1 ? fmt::format("ceil_div({}, {})", text, divisor) : text;
}

Product names_in(std::string_view formula, const Names& values) {
  const std::vector<source::Lexeme> tokens = source::lex(formula);
  Product names;
  for (const auto& entry : values) {
    if (holds(tokens, entry.first)) names.push_back(entry.first);
  }
  return names;
}

Count least_passing(Count low, Count high, const std::function<bool(Count)>& passes) {
  // The answer is usually small, so the steps grow from below before they halve.
  for (Count step = 1; low + step < high; step *= 4) {
    if (passes(low + step - 1)) {
      high = low + step - 1;
    } else {
      low += step;
    }
  }
  while (low < high) {
    const Count middle = low + (high - low) / 2;
    if (passes(middle)) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

}  // namespace gridlens::guess
