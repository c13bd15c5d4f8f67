#pragma once

#include "core/launch/short_group_mapping.h"
#include "core/plan/plan.h"

namespace gridlens {

[[nodiscard]] bool types_a_grid(const Plan& plan);

/// Fills in the grid and the mapping of a plan that has its buffers, block and occupancy. It
/// defines `grid_x`, `grid_y`, `grid_z`, `folded`, `row_per_warp` and `index_bits`.
[[nodiscard]] Result<> plan_grid(Plan& plan, Reader& reader);

/// None unless a last work-group is smaller, and the mapping is one that can follow that.
[[nodiscard]] std::optional<std::array<ShortAxis, 3>> short_axes(const Plan& plan);

/// The largest value that an index, a loop counter or an offset of the launch takes.
[[nodiscard]] Count largest_index(const Plan& plan);

}  // namespace gridlens
