#pragma once

#include "core/machine/warp.h"

// Correct kernels often load shared memory that nobody wrote and then drop the value: a tile's
// margin, or both arms of a `?:`. So such a read only taints its value, and is a fault once that
// value decides a branch or an address, or leaves the block.

namespace gridlens::machine {

/// Names a read of unwritten memory. It is never 0.
[[nodiscard]] Word taint_for(const Step& step, unsigned lane, Word address);

/// The taints of a register of the step's frame.
[[nodiscard]] Lanes& taints_of(const Step& step, Ref ref);

void report_taints(const Step& step, const Lanes& taints, Mask lanes);

/// Runs before an op, while the step has all of its path's lanes. An op that forwards taints sees
/// to its sources and results itself.
void spread_taint(const Step& step);

}  // namespace gridlens::machine
