#include "core/machine/ordering.h"

#include <algorithm>

namespace gridlens::machine {
namespace {

constexpr std::size_t max_spans = 64;

bool covers(const Knowledge& knowledge, const Stamp& stamp) {
  return knowledge && std::ranges::any_of(*knowledge, [&](const Span& span) {
           return stamp.time < span.time && stamp.block >= span.first_block &&
                  stamp.block <= span.last_block && has_lane(span.warps, stamp.warp()) &&
                  has_lane(span.lanes, stamp.lane());
         });
}

/// Sorts, and makes one span of each run that `belong` says may be one.
template <class Belong>
void coalesce(std::vector<Span>& spans, const Belong& belong) {
  std::ranges::sort(spans);
  std::vector<Span> kept;
  for (const Span& span : spans) {
    if (kept.empty() || !belong(kept.back(), span)) {
      kept.push_back(span);
      continue;
    }
    Span& last = kept.back();
    last = {last.warps | span.warps, last.lanes | span.lanes,
            std::min(last.first_block, span.first_block),
            std::max(last.last_block, span.last_block), std::max(last.time, span.time)};
  }
  spans = std::move(kept);
}

Knowledge knowledge_of(std::vector<Span> spans) {
  coalesce(spans, [](const Span& a, const Span& b) {
    return a.warps == b.warps && a.lanes == b.lanes && b.first_block <= a.last_block + 1;
  });
  if (spans.size() > max_spans)
    coalesce(spans, [](const Span& a, const Span& b) { return a.warps == b.warps; });
  if (spans.size() > max_spans) coalesce(spans, [](const Span&, const Span&) { return true; });
  return std::make_shared<const std::vector<Span>>(std::move(spans));
}

}  // namespace

Knowledge joined(const Knowledge& a, const Knowledge& b) {
  if (!a || !b || a == b) return a ? a : b;
  std::vector<Span> spans = *a;
  spans.insert(spans.end(), b->begin(), b->end());
  const Knowledge both = knowledge_of(std::move(spans));
  // Equal knowledge keeps one address, which spares later joins.
  if (*both == *a) return a;
  return *both == *b ? b : both;
}

void Ordering::start(Ordinal block) {
  *this = {};
  block_ = block;
}

bool Ordering::known_before(const Stamp& stamp, unsigned thread) const {
  return covers(common_, stamp) || (!known_.empty() && covers(known_[thread], stamp));
}

Knowledge Ordering::pooled(unsigned warp, Mask lanes) const {
  Knowledge all;
  const void* last = nullptr;
  for (const unsigned lane : LanesOf(known_.empty() ? 0 : lanes)) {
    const Knowledge& own = known_[warp * lane_count + lane];
    if (std::exchange(last, own.get()) != own.get()) all = joined(all, own);
  }
  return all;
}

void Ordering::sync_block() {
  floor_ = ++now_;
  if (known_.empty()) return;
  for (unsigned warp = 0; warp < max_block_warps; ++warp)
    common_ = joined(common_, pooled(warp, all_lanes));
  known_.clear();
  if (!common_) return;
  // The floor now says all that there is to know about this block.
  std::vector<Span> others = *common_;
  std::erase_if(others, [&](const Span& span) {
    return span.first_block == block_ && span.last_block == block_;
  });
  informed_ = !others.empty();
  common_ = informed_ ? knowledge_of(std::move(others)) : nullptr;
}

void Ordering::sync_lanes(unsigned warp, Mask lanes, bool whole) {
  if (whole) warp_floors_[warp] = ++now_;
  acquire(warp, lanes, whole ? pooled(warp, lanes) : release(warp, lanes));
}

Knowledge Ordering::release(unsigned warp, Mask lanes) {
  const Knowledge own = knowledge_of({{all_lanes, all_lanes, block_, block_, floor_},
                                      {bit(warp), all_lanes, block_, block_, warp_floors_[warp]},
                                      {bit(warp), lanes, block_, block_, ++now_}});
  return joined(joined(own, common_), pooled(warp, lanes));
}

void Ordering::acquire(unsigned warp, Mask lanes, const Knowledge& knowledge) {
  if (!knowledge) return;
  informed_ = true;
  known_.resize(max_block_threads);
  Knowledge last;
  Knowledge last_joined = knowledge;
  for (const unsigned lane : LanesOf(lanes)) {
    Knowledge& own = known_[warp * lane_count + lane];
    if (own != last) {
      last = own;
      last_joined = joined(own, knowledge);
    }
    own = last_joined;
  }
}

void Ordering::fence(unsigned warp, Mask lanes, bool block_scope) {
  fenced_.resize(max_block_threads);
  const Knowledge done = release(warp, lanes);
  for (const unsigned lane : LanesOf(lanes)) {
    Fenced& own = fenced_[warp * lane_count + lane];
    own = {done, block_scope ? own.to_device : done};
  }
}

}  // namespace gridlens::machine
