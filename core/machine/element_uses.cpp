#include "core/machine/element_uses.h"

#include <limits>
#include <tuple>

namespace gridlens::machine {

void ElementUses::Tally::add(Ordinal by_block, unsigned by_thread, bool keep_lowest) {
  const bool first = count == 0;
  if (count < std::numeric_limits<std::uint32_t>::max()) ++count;
  many_blocks |= !first && by_block != block;
  many |= many_blocks || (!first && by_thread != thread);
  if (!first && keep_lowest && std::tie(block, thread) < std::tie(by_block, by_thread)) return;
  block = by_block;
  thread = static_cast<std::uint16_t>(by_thread);
}

void ElementUses::record(const WarpAccess& access, Mask lanes, Action action, Stamp first,
                         Budget& budget) {
  PageCursor<Page> cursor;
  const auto obtain = [&](Count number) -> Page& {
    return pages_.obtain(number, [] { return std::make_unique<Page>(); });
  };
  const auto add = [&](Page& page, bool write, Count element, unsigned lane) {
    std::vector<Tally>& tallies = page.tallies[write ? 1 : 0];
    if (tallies.empty()) {
      budget.take(Count{sizeof(Page)} + page_elements * Count{sizeof(Tally)});
      tallies.resize(page_elements);
    }
    tallies[element % page_elements].add(first.block, first.thread() + lane, !write);
  };
  for (const unsigned lane : LanesOf(lanes)) {
    const Count offset = access.addresses[lane] - base_;
    for (Count element = offset / element_bytes_; element * element_bytes_ < offset + access.width;
         ++element) {
      Page& page = cursor.at(element / page_elements, obtain);
      if (action != Action::Write) add(page, false, element, lane);
      if (action != Action::Read) add(page, true, element, lane);
    }
  }
}

void ElementUses::finish() {
  for (const auto& [number, page] : pages_.in_order()) {
    const Count start = number * page_elements;
    if (ranges_.empty() || ranges_.back().second != start) ranges_.emplace_back(start, start);
    ranges_.back().second = std::min(start + page_elements, elements_);
  }
}

ElementUse ElementUses::at(Count element) const {
  const Page* page = element < 0 ? nullptr : pages_.find(element / page_elements);
  if (page == nullptr) return {};
  const auto touch = [&](const std::vector<Tally>& tallies) -> Touch {
    if (tallies.empty() || tallies[element % page_elements].count == 0) return {};
    const Tally& tally = tallies[element % page_elements];
    return {
        tally.count, {block_at(blocks_, tally.block), tally.thread}, tally.many, tally.many_blocks};
  };
  return {touch(page->tallies[0]), touch(page->tallies[1])};
}

}  // namespace gridlens::machine
