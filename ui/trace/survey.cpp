#include "ui/trace/survey.h"

namespace gridlens::ui {
namespace {

constexpr double smallest_bin = 3;
constexpr Count most_searched = 200'000;

Count cells_per_bin(double cell_pixels) {
  Count step = 1;
  while (real(step) * cell_pixels < smallest_bin && step < max_count / 4) step *= 2;
  return step;
}

/// Calls `each(first, end)` for every longest run below `length` in which `holds` is true.
template <class Holds, class Each>
void for_each_run(Count length, Holds holds, Each each) {
  for (Count at = 0; at < length; ++at) {
    const Count first = at;
    while (at < length && holds(at)) ++at;
    if (at > first) each(first, at);
  }
}

}  // namespace

Survey::Survey(const ArrayRecord& record, Side side, const Viewport& viewport, Count plane,
               const Region& cells)
    : record_(record),
      side_(side),
      viewport_(viewport),
      plane_(plane),
      step_x_(cells_per_bin(viewport.cell_width())),
      step_y_(cells_per_bin(viewport.cell_height())),
      grid_{cells.left / step_x_, cells.top / step_y_, ceil_div(cells.right, step_x_),
            ceil_div(cells.bottom, step_y_)},
      cells_(cells_of({0, 0, grid_.width(), grid_.height()})),
      rows_(record.element_at({plane, cells_.top, 0}),
            record.element_at({plane, cells_.bottom, 0})),
      bins_(grid_.width() * grid_.height()) {
  probe();
  if (merged() && std::ranges::any_of(bins_, &Bin::gap)) search_neighbourhoods();
  mark_selection();
  mark_faults();
}

Region Survey::cells_of(const Region& bins) const {
  return intersection(viewport_.sheet(),
                      {(grid_.left + bins.left) * step_x_, (grid_.top + bins.top) * step_y_,
                       (grid_.left + bins.right) * step_x_, (grid_.top + bins.bottom) * step_y_});
}

QRectF Survey::rect(Count bin) const {
  const Count x = bin % across();
  const Count y = bin / across();
  return viewport_.rect(cells_of({x, y, x + 1, y + 1}));
}

Bin* Survey::bin_of(Count element) {
  if (element < rows_.first || element >= rows_.second) return nullptr;
  const Count col = (element - rows_.first) % record_.stack().cols;
  const Count row = (element - rows_.first) / record_.stack().cols;
  if (col < cells_.left || col >= cells_.right) return nullptr;
  return &bins_[row / step_y_ * across() + (col - cells_.left) / step_x_];
}

/// A bin's opposite corners find a missed first or last row or column of the array, and differ in
/// parity, so they find every other element missed too.
void Survey::probe() {
  auto bin = bins_.begin();
  for (Count y = 0; y < grid_.height(); ++y) {
    for (Count x = 0; x < across(); ++x, ++bin) {
      const Region cells = cells_of({x, y, x + 1, y + 1});
      bin->element = record_.element_at({plane_, cells.top, cells.left});
      if (!record_.holds(bin->element)) continue;
      bin->touch = record_.touch(bin->element, side_);
      bin->gap = bin->touch.count == 0;
      if (!merged()) continue;
      const Count last = record_.element_at({plane_, cells.bottom - 1, cells.right - 1});
      if (!record_.holds(last)) continue;
      const Touch touch = record_.touch(last, side_);
      bin->gap = bin->gap || touch.count == 0;
      if (bin->touch.count == 0 && touch.count > 0) *bin = {last, touch, true};
    }
  }
}

/// Finds the touches that are too sparse for the probes, such as those of a sampled block.
void Survey::search_neighbourhoods() {
  const auto all = record_.neighbourhoods();
  const std::span<const Footprint::Range> ranges(
      std::ranges::upper_bound(all, rows_.first, {}, &Footprint::Range::second),
      std::ranges::lower_bound(all, rows_.second, {}, &Footprint::Range::first));
  const auto clipped = [&](const Footprint::Range& range) {
    return Footprint::Range(std::max(range.first, rows_.first),
                            std::min(range.second, rows_.second));
  };
  Count total = 0;
  for (const auto& range : ranges) total += clipped(range).second - clipped(range).first;
  // An odd stride does not keep in step with tiles and pages.
  const Count stride = ceil_div(total, most_searched) | 1;
  Count skip = 0;
  for (const auto& range : ranges) {
    auto [element, end] = clipped(range);
    for (element += skip; element < end; element += stride) {
      Bin* bin = bin_of(element);
      if (bin == nullptr || bin->touch.count > 0) continue;
      if (const Touch touch = record_.touch(element, side_); touch.count > 0)
        *bin = {element, touch, true};
    }
    skip = element - end;
  }
}

void Survey::mark_faults() {
  if (const Mismatch* mismatch = record_.mismatch()) {
    const std::span wrong(std::ranges::lower_bound(mismatch->elements, rows_.first),
                          std::ranges::lower_bound(mismatch->elements, rows_.second));
    for (const Count element : wrong) {
      Bin* bin = bin_of(element);
      if (bin != nullptr && !std::exchange(bin->wrong, true)) bin->element = element;
    }
  }
  for (const Fault* overrun : record_.overruns()) {
    if (Bin* bin = bin_of(record_.element_of(*overrun))) {
      bin->stray = true;
      bin->element = record_.element_of(*overrun);
    }
  }
}

/// The footprint names one thread for each element, and the replay all of one block's, even of
/// a block that the sample left out.
void Survey::mark_selection() {
  const ElementType& type = record_.array().type;
  if (const Event* event = record_.current_access()) {
    for_each_element(*event, type, [&](Count /*lane*/, Count element) {
      if (Bin* bin = bin_of(element)) bin->current = true;
    });
  }
  const auto& selection = record_.traced().selection;
  if (!selection) return;
  for (Bin& bin : bins_) {
    bin.of_block = bin.touch.count > 0 && bin.touch.thread.block == selection->block;
    bin.of_thread = bin.of_block && bin.touch.thread.thread == selection->thread;
  }
  const auto& sample = record_.traced().trace.sample;
  const bool unsampled = !sample.empty() && !std::ranges::binary_search(sample, selection->block);
  for (const Event* event : record_.block_accesses(side_)) {
    for_each_element(*event, type, [&](Count lane, Count element) {
      Bin* bin = bin_of(element);
      if (bin == nullptr) return;
      const ThreadId thread{selection->block, event->warp * warp_size + lane};
      if (bin->touch.count == 0) bin->element = element;
      if (unsampled && element == bin->element && record_.holds(element) &&
          record_.touch(element, side_).count == 0)
        add_touch(bin->touch, thread, side_);
      bin->of_block = true;
      bin->of_thread = bin->of_thread || thread.thread == selection->thread;
      bin->stray = bin->stray || !record_.holds(element);
    });
  }
}

std::vector<Survey::Area> Survey::areas(const BinKeys& keys) const {
  std::vector<std::pair<Region, Count>> found;
  std::vector<Count> above(across(), no_key);  // The last rectangle that began in each column.
  for (Count y = 0; y < grid_.height(); ++y) {
    const Count* row = &keys[y * across()];
    for (Count left = 0, right = 0; left < across(); left = right) {
      while (right < across() && row[right] == row[left]) ++right;
      if (row[left] == no_key) continue;
      auto* last = above[left] == no_key ? nullptr : &found[above[left]];
      if (last != nullptr && last->second == row[left] && last->first.right == right &&
          last->first.bottom == y) {
        ++last->first.bottom;
      } else {
        above[left] = std::ssize(found);
        found.emplace_back(Region{left, y, right, y + 1}, row[left]);
      }
    }
  }
  std::vector<Area> result;
  result.reserve(found.size());
  for (const auto& [bins, key] : found) {
    // The sheet's edge may cut its last bins too thin to see.
    const QRectF rect = viewport_.rect(cells_of(bins));
    result.push_back({{rect.topLeft(), rect.size().expandedTo({smallest_bin, smallest_bin})}, key});
  }
  return result;
}

std::vector<QLineF> Survey::edges(const BinKeys& keys) const {
  const Region all{0, 0, across(), grid_.height()};
  const auto key = [&](Count x, Count y) {
    return all.contains(x, y) ? keys[y * all.right + x] : no_key;
  };
  const auto corner = [&](Count x, Count y) {
    return QPointF(viewport_.x(std::min(cells_.left + x * step_x_, cells_.right)),
                   viewport_.y(std::min(cells_.top + y * step_y_, cells_.bottom)));
  };
  std::vector<QLineF> lines;
  for (Count y = 0; y <= all.bottom; ++y) {
    for_each_run(
        all.right, [&](Count x) { return key(x, y) != key(x, y - 1); },
        [&](Count from, Count to) { lines.emplace_back(corner(from, y), corner(to, y)); });
  }
  for (Count x = 0; x <= all.right; ++x) {
    for_each_run(
        all.bottom, [&](Count y) { return key(x, y) != key(x - 1, y); },
        [&](Count from, Count to) { lines.emplace_back(corner(x, from), corner(x, to)); });
  }
  return lines;
}

}  // namespace gridlens::ui
