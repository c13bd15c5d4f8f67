#pragma once

#include "core/machine/pages.h"
#include "core/machine/races.h"

namespace gridlens::machine {

/// The contents of a global or constant array during a trace. Only pages that are written, or that
/// are read while others are written, take memory.
class GlobalArray {
 public:
  static constexpr Count page_bytes = 1024;

  struct Page {
    std::mutex mutex;
    std::array<std::byte, page_bytes> bytes{};
    std::vector<Stamp> writes;
    std::vector<Readers> readers;  ///< Empty until the page is read.
  };

  GlobalArray(const Array& array, int cell_bits, Budget& budget)
      : array_(array), cell_bits_(cell_bits), budget_(budget) {}

  [[nodiscard]] Page& page(Count number);
  void add_readers(Page& page) const;

  /// Ends the trace of this array, and fills in its contents and how much of it was written.
  void finish(TracedArray& traced);

 private:
  const Array& array_;
  int cell_bits_;
  Budget& budget_;
  std::shared_ptr<Pages<Page>> pages_ = std::make_shared<Pages<Page>>();
};

}  // namespace gridlens::machine
