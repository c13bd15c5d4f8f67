#include "core/math/operations.h"

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>

#include <fmt/format.h>

#include "core/base/text.h"

namespace gridlens {
namespace {

/// The range is symmetric, so negating or dividing a result cannot overflow.
Result<Count> narrowed(Wide value) {
  if (value >= -max_count && value <= max_count) return static_cast<Count>(value);
  return bad_input(fmt::format("A step of the formula does not fit in 64 bits, which end at {}.",
                               grouped(max_count)));
}

template <class Function>
Result<Count> widely(Count a, Count b) {
  return narrowed(Function{}(Wide{a}, Wide{b}));
}

template <Wide (*divide)(Wide, Wide)>
Result<Count> dividing(Count a, Count b) {
  if (b == 0) return bad_input(fmt::format("Cannot divide {} by zero.", grouped(a)));
  return narrowed(divide(a, b));
}

Wide truncated(Wide a, Wide b) { return a / b; }
Wide remainder_of(Wide a, Wide b) { return a % b; }
Wide floored(Wide a, Wide b) { return b > 0 ? floor_div(a, b) : floor_div(-a, -b); }
Wide ceiled(Wide a, Wide b) { return -floored(-a, b); }
Wide rounded_up(Wide a, Wide b) { return ceiled(a, b) * b; }

Result<Count> power(Count base, Count exponent) {
  if (exponent < 0) return bad_input("A negative power is not a whole number.");
  // Past 64 only the parity matters: any base beyond -1..1 has overflowed by then.
  const Count steps = std::min(exponent, 64 + exponent % 2);
  Count value = 1;
  for (Count i = 0; i < steps; ++i) {
    ASSIGN_OR_RETURN(value, narrowed(Wide{value} * base));
  }
  return value;
}

template <bool left>
Result<Count> shift(Count value, Count bits) {
  if (bits < 0) return bad_input("Cannot shift by a negative number of bits.");
  const Wide factor = Wide{1} << std::min<Count>(bits, 63);
  return narrowed(left ? value * factor : floor_div(Wide{value}, factor));
}

constexpr auto operations = std::to_array<Operation>({
    {"||", 2, widely<std::logical_or<>>},
    {"or", 2, widely<std::logical_or<>>},
    {"&&", 3, widely<std::logical_and<>>},
    {"and", 3, widely<std::logical_and<>>},
    {"|", 4, widely<std::bit_or<>>},
    {"^", 5, widely<std::bit_xor<>>},
    {"&", 6, widely<std::bit_and<>>},
    {"==", comparison_precedence, widely<std::equal_to<>>},
    {"!=", comparison_precedence, widely<std::not_equal_to<>>},
    {"<", comparison_precedence, widely<std::less<>>},
    {"<=", comparison_precedence, widely<std::less_equal<>>},
    {">", comparison_precedence, widely<std::greater<>>},
    {">=", comparison_precedence, widely<std::greater_equal<>>},
    {"<<", 8, shift<true>},
    {">>", 8, shift<false>},
    {"+", 9, widely<std::plus<>>},
    {"-", 9, widely<std::minus<>>},
    {"*", 10, widely<std::multiplies<>>},
    {"/", 10, dividing<truncated>},
    {"//", 10, dividing<floored>},
    {"%", 10, dividing<remainder_of>},
    {"**", 12, power},
    {"ceil_div", 0, dividing<ceiled>},
    {"cdiv", 0, dividing<ceiled>},
    {"round_up", 0, dividing<rounded_up>},
    {"pow", 0, power},
    {"min", 0, [](Count a, Count b) -> Result<Count> { return std::min(a, b); }},
    {"max", 0, [](Count a, Count b) -> Result<Count> { return std::max(a, b); }},
    {"gcd", 0, [](Count a, Count b) -> Result<Count> { return std::gcd(a, b); }},
});

}  // namespace

const Operation* find_operation(std::string_view name) {
  const auto* found = std::ranges::find(operations, name, &Operation::name);
  return found == operations.end() ? nullptr : found;
}

}  // namespace gridlens
