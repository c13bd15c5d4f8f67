#pragma once

#include "core/machine/ordering.h"
#include "core/machine/pages.h"
#include "core/memory/access.h"

namespace gridlens::machine {

/// The linear index of each traced block; empty if all are traced.
using BlockList = std::vector<Count>;

[[nodiscard]] inline Count block_at(const BlockList& blocks, Ordinal ordinal) {
  return blocks.empty() ? Count{ordinal} : blocks[ordinal];
}

/// Gathers the footprint of one array. The order in which blocks record does not matter, unless
/// two write one element, and then the blocks run in order.
class ElementUses final : public Footprint {
 public:
  ElementUses(const Array& array, BlockList blocks)
      : base_(static_cast<Count>(array.base)),
        element_bytes_(array.type.bytes),
        elements_(array.bytes / array.type.bytes),
        blocks_(std::move(blocks)) {}

  /// `first` gives the block, and the thread of lane 0.
  void record(const WarpAccess& access, Mask lanes, Action action, Stamp first, Budget& budget);
  void finish();

  [[nodiscard]] ElementUse at(Count element) const override;
  [[nodiscard]] const std::vector<Range>& neighbourhoods() const override { return ranges_; }

 private:
  static constexpr Count page_elements = 128;

  struct Tally {
    std::uint32_t count = 0;
    Ordinal block = 0;
    std::uint16_t thread = 0;
    bool many = false;
    bool many_blocks = false;

    void add(Ordinal by_block, unsigned by_thread, bool keep_lowest);
  };
  struct Page {
    std::mutex mutex;
    std::array<std::vector<Tally>, 2> tallies;  ///< Reads and writes, each empty until it has one.
  };

  Count base_;
  Count element_bytes_;
  Count elements_;
  BlockList blocks_;
  Pages<Page> pages_;
  std::vector<Range> ranges_;
};

}  // namespace gridlens::machine
