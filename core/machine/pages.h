#pragma once

#include <array>
#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "core/math/checked.h"

namespace gridlens::machine {

/// Counts what a trace holds, so that a kernel cannot take all of the host's memory.
class Budget {
 public:
  explicit Budget(Count bytes) : left_(bytes) {}

  /// Throws `std::bad_alloc`.
  void take(Count bytes) {
    if (left_.fetch_sub(bytes, std::memory_order_relaxed) < bytes) throw std::bad_alloc();
  }
  void give_back(Count bytes) { left_.fetch_add(bytes, std::memory_order_relaxed); }

 private:
  std::atomic<Count> left_;
};

/// The few pages that exist of a huge array. Any thread may add one, and none ever moves.
template <class Page>
class Pages {
 public:
  /// `make` gives the page if there is none yet.
  template <class Make>
  Page& obtain(Count number, const Make& make) {
    Shard& shard = shards_[number % shard_count];
    const std::scoped_lock lock(shard.mutex);
    if (const auto found = shard.pages.find(number); found != shard.pages.end())
      return *found->second;
    return *shard.pages.emplace(number, make()).first->second;
  }

  // These two are for when no thread adds pages any more.

  [[nodiscard]] const Page* find(Count number) const {
    const auto& pages = shards_[number % shard_count].pages;
    const auto found = pages.find(number);
    return found == pages.end() ? nullptr : found->second.get();
  }

  [[nodiscard]] std::map<Count, Page*> in_order() {
    std::map<Count, Page*> all;
    for (const Shard& shard : shards_) {
      for (const auto& [number, page] : shard.pages) all[number] = page.get();
    }
    return all;
  }

 private:
  static constexpr Count shard_count = 31;

  struct Shard {
    std::mutex mutex;
    std::unordered_map<Count, std::unique_ptr<Page>> pages;
  };

  std::array<Shard, shard_count> shards_;
};

/// Holds the lock of one page at a time, since neighbouring lanes mostly stay on one.
template <class Page>
class PageCursor {
 public:
  template <class Obtain>
  Page& at(Count number, const Obtain& obtain) {
    if (page_ != nullptr && number == number_) return *page_;
    lock_ = {};
    page_ = &obtain(number);
    number_ = number;
    lock_ = std::unique_lock(page_->mutex);
    return *page_;
  }

 private:
  Page* page_ = nullptr;
  Count number_ = 0;
  std::unique_lock<std::mutex> lock_;
};

}  // namespace gridlens::machine
