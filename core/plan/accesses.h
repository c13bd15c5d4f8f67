#pragma once

#include <optional>

#include "core/plan/plan.h"

namespace gridlens {

/// The access to a buffer that the slot's warp makes in the slot's turn. None if the plan has no
/// mapping, or the buffer does not follow the shape.
[[nodiscard]] std::optional<WarpAccess> warp_access(const Plan& plan, const PlannedBuffer& buffer,
                                                    const Slot& slot);

/// Whether a thread's vector lies side by side in this buffer, so that one access moves it.
[[nodiscard]] bool vectorised(const Plan& plan, const PlannedBuffer& buffer);

/// The cost of a sample of the launch's accesses to a buffer: the first turns of a few warps, in
/// the first block and in one from the middle.
[[nodiscard]] SectorCost sampled_cost(const Plan& plan, const PlannedBuffer& buffer);

/// Sectors fetched for each sector's worth of bytes used, over all buffers. 1 is the ideal.
[[nodiscard]] double overfetch(const Plan& plan);

/// The index in a buffer of the shape's `element`-th element, and the other way round.
[[nodiscard]] Axes index_in(const Plan& plan, const PlannedBuffer& buffer, Count element);
[[nodiscard]] Count element_from(const Plan& plan, const PlannedBuffer& buffer, const Axes& index);

}  // namespace gridlens
