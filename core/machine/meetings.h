#pragma once

#include "core/machine/warp.h"

// Lanes of a warp wait for each other in shuffles, votes and matrix instructions. Since Volta they
// may come from different branches.

namespace gridlens::machine {

/// The lanes that any of the step's names in the mask that is its source.
[[nodiscard]] Mask members_in(const Step& step, std::size_t source);

/// Runs the op's `finish` when all the live lanes of `members` have come.
void meet_lanes(Step& step, Mask members);

/// Lets every path go on whose lanes have all come, or with `forced`, every one that waits for
/// lanes. False if there was none.
bool settle_lanes(Block& block, Warp& warp, bool forced = false);

}  // namespace gridlens::machine
