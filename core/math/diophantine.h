#pragma once

#include <optional>
#include <vector>

#include "core/math/checked.h"

namespace gridlens {

/// One term `coefficient * x` of a sum, with `low <= x <= high`.
struct Term {
  Count coefficient;
  Count low;
  Count high;
};

/// Finds an `x` for each term so that the sum is `target`.
///
/// The problem is NP-hard, so the search gives up after `max_search_steps`. Two terms take one
/// step, and so does each term that is larger than the reach of all smaller ones, which covers
/// every layout made by permuting, padding and slicing.
[[nodiscard]] std::optional<std::vector<Count>> solve(const std::vector<Term>& terms, Count target);

inline constexpr int max_search_steps = 20'000;

}  // namespace gridlens
