#include "ui/trace/timeline.h"

#include <algorithm>
#include <bit>

namespace gridlens::ui {
namespace {

/// Calls `each(stretch, phase, start)`, with the barriers that the stretch's warp has passed and
/// the instructions that it has run since the last.
template <class Each>
void for_each_stretch(const Replay& replay, Count warps, Each each) {
  std::vector<std::pair<std::size_t, Count>> places(warps);
  for (const Stretch& stretch : replay.stretches) {
    if (stretch.warp < 0 || stretch.warp >= warps) continue;
    auto& [phase, start] = places[stretch.warp];
    each(stretch, phase, start);
    start = stretch.ends_at_barrier ? 0 : start + stretch.length;
    if (stretch.ends_at_barrier) ++phase;
  }
}

}  // namespace

Timeline make_timeline(const Replay& replay, Count warps, const Event* event) {
  std::vector<Count> phases;  // First their lengths, and then their starts.
  std::size_t barriers = 0;
  for_each_stretch(replay, warps, [&](const Stretch& stretch, std::size_t phase, Count start) {
    phases.resize(std::max(phases.size(), phase + 1));
    phases[phase] = std::max(phases[phase], start + stretch.length);
    if (stretch.ends_at_barrier) barriers = std::max(barriers, phase + 1);
  });
  Timeline timeline{std::vector<std::vector<Bar>>(warps)};
  for (Count& phase : phases) {
    timeline.length += std::exchange(phase, timeline.length);
    if (timeline.barriers.size() < barriers) timeline.barriers.push_back(timeline.length);
  }

  for_each_stretch(replay, warps, [&](const Stretch& stretch, std::size_t phase, Count start) {
    const Count from = phases[phase] + start;
    const Count to = from + stretch.length;
    timeline.warps[stretch.warp].push_back({from, to, stretch.source, stretch.lanes, stretch.lanes,
                                            stretch.length,
                                            stretch.length * std::popcount(stretch.lanes)});
    if (event != nullptr && stretch.warp == event->warp && stretch.start < event->warp_step) {
      timeline.now = event->barrier && stretch.ends_at_barrier
                         ? timeline.barriers[phase]
                         : std::min(from + event->warp_step - stretch.start, to) - 1;
    }
  });
  return timeline;
}

Bar total(std::span<const Bar> bars) {
  if (bars.empty()) return {};
  Bar all{bars.front().start, bars.back().end,
          std::ranges::max(bars, {}, &Bar::instructions).source, ~0U};
  for (const Bar& bar : bars) {
    all.always &= bar.always;
    all.ever |= bar.ever;
    all.instructions += bar.instructions;
    all.thread_instructions += bar.thread_instructions;
  }
  return all;
}

std::vector<Bar> merged_bars(std::span<const Bar> bars, Count start, Count end, double least) {
  std::vector<Bar> merged;
  auto first = std::ranges::upper_bound(bars, start, {}, &Bar::end);
  const auto stop = std::ranges::lower_bound(bars, end, {}, &Bar::start);
  while (first < stop) {
    auto next = first + 1;
    // A bar that is long enough, or that a long wait sets apart, takes no short one in.
    while (next < stop && real((next - 1)->end - first->start) < least &&
           real(next->end - (next - 1)->end) < least)
      ++next;
    Bar& bar = merged.emplace_back(total({first, next}));
    bar.start = std::max(bar.start, start);
    bar.end = std::min(bar.end, end);
    first = next;
  }
  return merged;
}

}  // namespace gridlens::ui
