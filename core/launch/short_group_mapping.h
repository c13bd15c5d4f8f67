#pragma once

#include <array>
#include <memory>

#include "core/launch/mapping.h"

namespace gridlens {

/// One axis of a range whose last work-group has only the first of a deal's threads.
struct ShortAxis {
  Deal deal;
  Count work_items = 1;

  /// The first position that no work-item takes.
  [[nodiscard]] Count first_gap() const { return whole() + rest() * deal.run; }
  /// The position after the last that one takes.
  [[nodiscard]] Count reach() const;
  /// How many of the first `positions` have a work-item.
  [[nodiscard]] Count covered(Count positions) const;
  /// The stretches of positions that have one, each as its first and the one after its last.
  [[nodiscard]] std::vector<std::pair<Count, Count>> stretches() const;

 private:
  [[nodiscard]] Count whole() const { return work_items / deal.threads * deal.size(); }
  [[nodiscard]] Count rest() const { return work_items % deal.threads; }
};

/// A tiled mapping, or a flat one over one axis, without the work-items beyond the global size.
/// The others keep the elements that they have in full groups.
class ShortGroupMapping final : public Mapping {
 public:
  /// The axes go x first. For the flat mapping, x runs over all elements.
  ShortGroupMapping(std::shared_ptr<const Mapping> full, const std::array<ShortAxis, 3>& axes,
                    bool tiled);

  [[nodiscard]] Cell cell_of(const Slot& slot) const override { return full_->cell_of(slot); }
  [[nodiscard]] std::optional<Slot> slot_at(const Cell& cell) const override;
  [[nodiscard]] Count items() const override { return full_->items(); }
  [[nodiscard]] Count busy_threads() const override;
  [[nodiscard]] Count covered_elements() const override;
  [[nodiscard]] Arithmetic arithmetic() const override;
  [[nodiscard]] Count sheets() const override;
  [[nodiscard]] Regions reach(Count plane) const override;
  [[nodiscard]] Division by_blocks(Count plane, Count blocks) const override {
    return full_->by_blocks(plane, blocks);
  }

 private:
  std::shared_ptr<const Mapping> full_;
  std::array<ShortAxis, 3> axes_;
  std::array<Count, 3> lengths_;
  bool tiled_;
};

}  // namespace gridlens
