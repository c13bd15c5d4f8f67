#pragma once

#include <span>

#include "core/machine/program.h"

namespace gridlens::machine {

/// Notes on each access of a function how its value is made or used, which tells a harmless race
/// from a bug. An atomic whose old value nobody uses loses its results.
void mark_idioms(std::span<std::vector<Op>> blocks);

}  // namespace gridlens::machine
