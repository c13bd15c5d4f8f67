#include "core/machine/global_array.h"

#include <cstring>

namespace gridlens::machine {
namespace {

constexpr Count page_bytes = GlobalArray::page_bytes;

class WrittenContents final : public Contents {
 public:
  WrittenContents(SharedContents initial, std::shared_ptr<const Pages<GlobalArray::Page>> pages)
      : initial_(std::move(initial)), pages_(std::move(pages)) {}

  void read(Count offset, std::span<std::byte> into) const override {
    while (!into.empty()) {
      const Count within = offset % page_bytes;
      const auto part = into.first(std::min(std::ssize(into), page_bytes - within));
      if (const auto* page = pages_->find(offset / page_bytes)) {
        std::memcpy(part.data(), &page->bytes[within], part.size());
      } else {
        initial_->read(offset, part);
      }
      offset += std::ssize(part);
      into = into.subspan(part.size());
    }
  }

 private:
  SharedContents initial_;
  std::shared_ptr<const Pages<GlobalArray::Page>> pages_;
};

}  // namespace

GlobalArray::Page& GlobalArray::page(Count number) {
  return pages_->obtain(number, [&] {
    const Count cells = page_bytes >> cell_bits_;
    budget_.take(Count{sizeof(Page)} + cells * Count{sizeof(Stamp)});
    auto fresh = std::make_unique<Page>();
    const Count start = number * page_bytes;
    array_.initial->read(start,
                         std::span(fresh->bytes).first(std::min(page_bytes, array_.bytes - start)));
    fresh->writes.resize(cells);
    return fresh;
  });
}

void GlobalArray::add_readers(Page& page) const {
  budget_.take(std::ssize(page.writes) * Count{sizeof(Readers)});
  page.readers.resize(page.writes.size());
}

void GlobalArray::finish(TracedArray& traced) {
  const Count element_bytes = array_.type.bytes;
  Count counted_bytes = 0;  // Every written element below this is counted.
  const auto all = pages_->in_order();
  for (const auto& [number, page] : all) {
    for (Count cell = 0; cell < std::ssize(page->writes); ++cell) {
      const Count start = number * page_bytes + (cell << cell_bits_);
      const Count end = start + (Count{1} << cell_bits_);
      if (page->writes[cell].time == 0 || end <= counted_bytes) continue;
      if (start > counted_bytes) counted_bytes = start / element_bytes * element_bytes;
      for (; counted_bytes < end; counted_bytes += element_bytes) ++traced.written_elements;
    }
    page->writes = std::vector<Stamp>();
    page->readers = std::vector<Readers>();
  }
  traced.contents =
      all.empty() ? array_.initial : std::make_shared<WrittenContents>(array_.initial, pages_);
}

}  // namespace gridlens::machine
