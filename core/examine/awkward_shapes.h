#pragma once

#include "core/plan/plan.h"

namespace gridlens {

/// The sizes that a launch works in, smallest first: the extents of its block, and the numbers in
/// its grid, its defines and its template arguments.
[[nodiscard]] std::vector<Count> tiles_of(const Kernel& kernel, const Plan& plan);

/// Shapes around each tile, with the fewest elements first: lengths of 1, one less and one more
/// than a tile, on one axis and on all, and unequal axes.
[[nodiscard]] std::vector<Axes> awkward_shapes(std::size_t rank, std::span<const Count> tiles);

/// A document with no shape gets one from those of its names that its buffers' shapes use.
[[nodiscard]] Document with_names_as_shape(Document document);

}  // namespace gridlens
