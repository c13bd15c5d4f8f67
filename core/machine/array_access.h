#pragma once

#include "core/machine/ordering.h"
#include "core/machine/transfer.h"

// The part of a transfer that falls in one array. Its lanes are in bounds and aligned.

namespace gridlens::machine {

void access_shared(const Step& step, Transfer& transfer, const Array& array, Mask lanes);
void access_global(const Step& step, Transfer& transfer, const Array& array, Mask lanes);

/// That of lane 0.
[[nodiscard]] Stamp stamp_of(const Step& step, const Transfer& transfer);

/// Moves one lane's data to or from `memory`, and says whether that changed the memory.
bool move_lane(const Step& step, Transfer& transfer, unsigned lane, std::byte* memory,
               bool in_shared);

}  // namespace gridlens::machine
