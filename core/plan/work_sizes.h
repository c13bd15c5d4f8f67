#pragma once

#include "core/plan/plan.h"

namespace gridlens {

/// The global and local sizes, if a global size is typed. They then set the grid and the block.
[[nodiscard]] Result<std::optional<NdRange>> read_work_sizes(const Launch& launch,
                                                             const Architecture& architecture,
                                                             Reader& reader);

/// The plan's launch as work sizes, however it was typed.
[[nodiscard]] NdRange work_sizes_of(const Plan& plan);

/// The edit that retypes a launch as work sizes, or as a grid and a block. What was computed stays
/// so.
[[nodiscard]] Settings retyped(const Plan& plan, bool as_work_sizes);

}  // namespace gridlens
