#pragma once

#include "core/launch/mapping.h"

namespace gridlens {

/// Each row of the last axis goes to one team of threads, a warp or a whole block, which loops
/// along it.
class RowMapping final : public Mapping {
 public:
  /// `team.threads` divides the block's threads.
  RowMapping(const Geometry& geometry, Deal team);

  [[nodiscard]] Cell cell_of(const Slot& slot) const override;
  [[nodiscard]] std::optional<Slot> slot_at(const Cell& cell) const override;
  [[nodiscard]] Count passes() const override { return ceil_div(stack().cols, team_.size()); }
  [[nodiscard]] Count items() const override { return team_.items; }
  [[nodiscard]] Count busy_threads() const override;
  [[nodiscard]] Count covered_elements() const override { return covered_rows() * stack().cols; }
  [[nodiscard]] Arithmetic arithmetic() const override;
  [[nodiscard]] Regions reach(Count plane) const override;
  [[nodiscard]] Division by_blocks(Count plane, Count blocks) const override;
  [[nodiscard]] Division by_passes(Count plane) const override;

 private:
  [[nodiscard]] Count teams() const { return blocks() * teams_per_block_; }
  [[nodiscard]] Count covered_rows() const;

  Deal team_;
  Count teams_per_block_;
};

}  // namespace gridlens
