#pragma once

#include "core/launch/mapping.h"

namespace gridlens {

/// Each block takes a tile: x lies along the last axis, y along the one before, z over the rest.
class TiledMapping final : public Mapping {
 public:
  /// A `folded` grid is not read axis by axis: its linear block index counts through the tiles.
  TiledMapping(const Geometry& geometry, Deal across, Deal down, bool folded);

  /// How many tiles the tensor needs along each axis.
  [[nodiscard]] static Dim3 tiles_for(const Stack& stack, Dim3 tile);

  [[nodiscard]] Cell cell_of(const Slot& slot) const override;
  [[nodiscard]] std::optional<Slot> slot_at(const Cell& cell) const override;
  [[nodiscard]] Count items() const override { return across_.items * down_.items; }
  [[nodiscard]] Count busy_threads() const override;
  [[nodiscard]] Count covered_elements() const override;
  [[nodiscard]] Arithmetic arithmetic() const override;
  [[nodiscard]] Count sheets() const override;
  [[nodiscard]] Regions reach(Count plane) const override;
  [[nodiscard]] Division by_blocks(Count plane, Count blocks) const override;

 private:
  /// The part of the tensor that the tiles cover.
  [[nodiscard]] Stack covered() const;

  Deal across_;
  Deal down_;
  bool folded_;
  Dim3 tile_;
  Dim3 tiles_;
};

}  // namespace gridlens
