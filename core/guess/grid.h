#pragma once

#include "core/guess/bench.h"
#include "core/guess/hints.h"
#include "core/guess/product.h"

namespace gridlens::guess {

/// How many blocks one axis of the grid has.
struct GridAxis {
  std::string formula = "1";
  Product covered;  ///< The sizes that its blocks share out, `tile` to each.
  Count tile = 1;
  bool guarded = true;  ///< A block too many would do nothing.
};

using Grid = std::array<GridAxis, 3>;

/// Finds out by tracing single blocks. An axis that no size bounds gets a size of its own, which is
/// added to the trial's values.
[[nodiscard]] Grid grid_for(Bench& bench, Trial& trial, const Hints& hints);

}  // namespace gridlens::guess
