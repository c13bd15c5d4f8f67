#pragma once

#include "core/guess/grid.h"

namespace gridlens::guess {

/// A launch in formulas, and what a trace of it showed.
struct Draft {
  Trial trial;
  Grid grid;
  Outcome outcome;

  /// The trial for other sizes, with its grid to match. Its strides follow if `strides` is set.
  [[nodiscard]] Trial at(Names values, bool strides = true) const;
};

/// Tries the likely blocks, and keeps the first launch with no fault and no gap in its outputs.
/// If there is none, the fault is taken for the kernel's own, and the likeliest launch shows it.
[[nodiscard]] Draft best_draft(Bench& bench, const Inputs& inputs, const Hints& hints,
                               Count shared);

}  // namespace gridlens::guess
