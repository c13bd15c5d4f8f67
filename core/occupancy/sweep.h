#pragma once

#include <vector>

#include "core/occupancy/occupancy.h"

namespace gridlens {

struct SweepPoint {
  Count value = 0;  ///< Threads, registers per thread, or shared bytes.
  Usage usage;
  Occupancy occupancy;
};

/// The occupancy as the block size (for `Warps`), the registers or the shared memory runs through
/// its range, with all else as it is. Shared memory opts in where it must.
[[nodiscard]] std::vector<SweepPoint> sweep(const Architecture& architecture, const Usage& usage,
                                            Resource resource);

}  // namespace gridlens
