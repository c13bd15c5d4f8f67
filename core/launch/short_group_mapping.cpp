#include "core/launch/short_group_mapping.h"

#include <algorithm>

namespace gridlens {
namespace {

/// Striped items leave a gap in each round. Beyond this many, the rest is drawn as one stretch.
constexpr Count most_drawn_rounds = 32;

}  // namespace

Count ShortAxis::reach() const {
  return rest() == 0 ? whole() : whole() + deal.position(rest() - 1, deal.items - 1) + 1;
}

Count ShortAxis::covered(Count positions) const {
  const Count in_last = std::clamp<Count>(positions - whole(), 0, deal.size());
  const Count round = deal.threads * deal.run;
  const Count taken = rest() * deal.run;
  return std::min(positions, whole()) + in_last / round * taken + std::min(in_last % round, taken);
}

std::vector<std::pair<Count, Count>> ShortAxis::stretches() const {
  std::vector<std::pair<Count, Count>> all{{0, first_gap()}};
  const Count rounds = rest() == 0 ? 1 : std::min(deal.items / deal.run, most_drawn_rounds);
  for (Count round = 1; round < rounds; ++round) {
    const Count shift = round * deal.threads * deal.run;
    all.emplace_back(whole() + shift, first_gap() + shift);
  }
  all.back().second = reach();
  return all;
}

ShortGroupMapping::ShortGroupMapping(std::shared_ptr<const Mapping> full,
                                     const std::array<ShortAxis, 3>& axes, bool tiled)
    : Mapping(full->geometry(), full->stack()),
      full_(std::move(full)),
      axes_(axes),
      lengths_(tiled ? std::array{stack().cols, stack().rows, stack().planes}
                     : Dim3{elements()}.axes()),
      tiled_(tiled) {}

std::optional<Slot> ShortGroupMapping::slot_at(const Cell& cell) const {
  const auto slot = full_->slot_at(cell);
  if (!slot) return {};
  const auto group = geometry().grid.index_of(slot->block).axes();
  const auto local = geometry().block.index_of(slot->thread).axes();
  for (std::size_t i = 0; i < axes_.size(); ++i) {
    if (group.at(i) * axes_.at(i).deal.threads + local.at(i) >= axes_.at(i).work_items) return {};
  }
  return slot;
}

Count ShortGroupMapping::busy_threads() const {
  Count busy = 1;
  for (std::size_t i = 0; i < axes_.size(); ++i)
    busy *= std::min(axes_.at(i).work_items, axes_.at(i).deal.busy_threads(lengths_.at(i)));
  return busy;
}

Count ShortGroupMapping::covered_elements() const {
  Count covered = 1;
  for (std::size_t i = 0; i < axes_.size(); ++i) covered *= axes_.at(i).covered(lengths_.at(i));
  return covered;
}

Arithmetic ShortGroupMapping::arithmetic() const {
  Arithmetic result = full_->arithmetic();
  // Coordinates go outermost first.
  for (std::size_t i = 0; i < result.coordinates.size(); ++i)
    result.coordinates[result.coordinates.size() - 1 - i].reach = axes_.at(i).reach();
  return result;
}

Count ShortGroupMapping::sheets() const { return std::max(stack().planes, axes_[2].work_items); }

Regions ShortGroupMapping::reach(Count plane) const {
  Regions regions;
  const Count area = stack().rows * stack().cols;
  const auto cells_before = [&](Count position) {
    const Count on_sheet = position - plane * area;
    return leading_cells(plane + 1 < stack().planes ? std::min(on_sheet, area) : on_sheet,
                         stack().cols);
  };
  if (tiled_ && plane >= axes_[2].work_items) return regions;
  for (const auto& [top, bottom] : axes_[1].stretches()) {
    for (const auto& [left, right] : axes_[0].stretches()) {
      const Regions part = tiled_ ? Regions{{left, top, right, bottom}}
                                  : difference(cells_before(right), cells_before(left));
      regions.insert(regions.end(), part.begin(), part.end());
    }
  }
  return regions;
}

}  // namespace gridlens
