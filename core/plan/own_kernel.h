#pragma once

#include "core/plan/plan.h"

// What planning does for a kernel that declares no mapping.

namespace gridlens {

/// Evaluates the shape, and defines the names that the block, the grid and the arguments may use.
[[nodiscard]] Result<> plan_own_names(const Document& document, Plan& plan, Reader& reader);

/// What a grid that is not typed covers: the shape, or else the first buffer.
[[nodiscard]] Axes covered_lengths(const Plan& plan);

/// A thread for each of those elements, with a block's x along the last axis if it has several.
[[nodiscard]] Dim3 covering_grid(const Plan& plan);

}  // namespace gridlens
