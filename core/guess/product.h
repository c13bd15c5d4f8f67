#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/math/expression.h"

namespace gridlens::guess {

/// Names that are multiplied together, in the order of the alphabet. A square is there twice.
using Product = std::vector<std::string>;

/// What some measure becomes when the value of that name is doubled.
using Doubled = std::function<Count(const std::string&)>;

/// The product that a measure grows with.
[[nodiscard]] Product growth_of(Count measure, const Names& values, const Doubled& doubled);

[[nodiscard]] Count value_of(const Product& product, const Names& values);

/// "ceil_div(m * n, 256)", or with a divisor of 1 "m * n".
[[nodiscard]] std::string quotient_text(const Product& product, Count divisor);

/// The values that a formula names, as a product with each of them once.
[[nodiscard]] Product names_in(std::string_view formula, const Names& values);

/// The least number in [low, high] that passes, if all above it pass too; `high` if none does.
[[nodiscard]] Count least_passing(Count low, Count high, const std::function<bool(Count)>& passes);

}  // namespace gridlens::guess
