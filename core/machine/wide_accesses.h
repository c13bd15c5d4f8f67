#pragma once

#include <span>

#include "core/machine/program.h"

namespace gridlens::machine {

/// Makes one vector access of neighbouring ones to shared memory, as `ptxas` does where it can
/// prove the alignment. That changes what they cost. Accesses of different source lines stay apart,
/// so that a fault keeps its line.
void widen_shared_accesses(std::span<std::vector<Op>> blocks, const Program& program);

}  // namespace gridlens::machine
