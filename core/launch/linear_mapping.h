#pragma once

#include "core/launch/mapping.h"

namespace gridlens {

/// Wraps a tensor of one axis into rows of about a screen's proportions. Blocks line up in columns,
/// or fill whole rows, wherever their size allows it.
[[nodiscard]] Stack wrapped_stack(const Axes& lengths, Count per_block);

/// The flat and the grid-stride mapping: each block takes the next stretch of elements in
/// row-major order, and a looping grid then moves on by its own size.
class LinearMapping final : public Mapping {
 public:
  LinearMapping(const Geometry& geometry, Deal deal, bool loops);

  [[nodiscard]] Cell cell_of(const Slot& slot) const override;
  [[nodiscard]] std::optional<Slot> slot_at(const Cell& cell) const override;
  [[nodiscard]] Count passes() const override { return passes_; }
  [[nodiscard]] Count items() const override { return deal_.items; }
  [[nodiscard]] Count busy_threads() const override;
  [[nodiscard]] Count covered_elements() const override;
  [[nodiscard]] Arithmetic arithmetic() const override;
  [[nodiscard]] Regions reach(Count plane) const override;
  [[nodiscard]] Division by_blocks(Count plane, Count blocks) const override;
  [[nodiscard]] Division by_passes(Count plane) const override;

 private:
  [[nodiscard]] Count reached() const;
  [[nodiscard]] Count first_of(Count plane) const { return plane * stack().rows * stack().cols; }

  Deal deal_;
  bool loops_;
  Count stride_;  ///< Elements in one pass of the grid.
  Count passes_;
};

}  // namespace gridlens
