#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "core/math/checked.h"

namespace gridlens {

/// Deals a line of positions out to threads, `run` neighbours at a time, until each has `items`.
/// A run of 1 is CUB's striped arrangement, and a run of `items` its blocked one.
struct Deal {
  Count threads = 1;
  Count items = 1;
  Count run = 1;  ///< Divides `items`.

  [[nodiscard]] Count size() const { return threads * items; }
  [[nodiscard]] Count position(Count thread, Count item) const {
    return (item / run * threads + thread) * run + item % run;
  }
  [[nodiscard]] Count thread_at(Count at) const { return at / run % threads; }
  [[nodiscard]] Count item_at(Count at) const { return at / run / threads * run + at % run; }
  /// How many threads get something when deal after deal covers `positions`.
  [[nodiscard]] Count busy_threads(Count positions) const {
    return positions / size() * threads + std::min(threads, ceil_div(positions % size(), run));
  }
  /// `position` as a formula, with every term that is always 0 left out.
  [[nodiscard]] std::string formula(std::string_view thread, std::string_view item) const;
};

/// "name*factor", or just "name".
[[nodiscard]] std::string times(std::string_view name, Count factor);

}  // namespace gridlens
