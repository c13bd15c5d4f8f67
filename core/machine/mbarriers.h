#pragma once

#include "core/machine/warp.h"

namespace gridlens::machine {

/// Counts one lane's arrivals and bytes in flight on the `mbarrier` at one of the op's places, and
/// passes on what the step's lanes have done. It gives the phase before.
Word signal_mbarrier(Step& step, std::size_t place, unsigned lane, Count arrivals,
                     Count transactions);

}  // namespace gridlens::machine
