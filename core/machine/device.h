#pragma once

#include <deque>

#include "core/machine/element_uses.h"
#include "core/machine/global_array.h"

namespace gridlens::machine {

/// How closely a launch is watched. A trace starts with the cheapest guess, and starts again when a
/// kernel does what that guess cannot check. The result is the same whichever way it got there.
struct Watch {
  enum class Use : std::uint8_t { Unknown, ReadOnly, Written };
  struct OfArray {
    int cell_bits = 2;  ///< A cell is no wider than the narrowest access.
    Use use = Use::Unknown;
  };

  /// Blocks pass data to each other, so they run one after another.
  bool ordered = false;
  std::vector<OfArray> arrays;

  [[nodiscard]] static Watch first_guess(const Program& program);
};

/// Thrown to start again. It says what the watch must learn first.
struct Restart : std::exception {
  explicit Restart(std::optional<std::size_t> of_array = {}, Watch::OfArray needed = {})
      : array(of_array), watch(needed) {}

  std::optional<std::size_t> array;  ///< None asks for order.
  Watch::OfArray watch;

  void teach(Watch& old) const;
};

/// What a strong write has released at one address, for a strong read to acquire.
struct Published {
  Knowledge to_device;
  Knowledge to_block;
  Ordinal block = 0;
};
using Publications = std::unordered_map<Word, Published>;

/// What the blocks of one launch share.
struct Device {
  struct Storage {
    Storage(const Array& array, Watch::OfArray watch, Budget& budget)
        : use(watch.use), pages(array, watch.cell_bits, budget) {}

    std::atomic<Watch::Use> use;
    std::atomic<bool> read = false;
    std::atomic<bool> written = false;
    GlobalArray pages;
    std::shared_ptr<ElementUses> footprint;
  };

  Device(const TraceJob& launch, const Program& decoded, Watch watching, BlockList traced,
         TraceOptions limits, std::stop_token stopper);

  /// Every block is traced, so none can depend on work that is missing.
  [[nodiscard]] bool whole() const { return blocks.empty(); }
  [[nodiscard]] Count block_count() const {
    return whole() ? job.grid.volume() : std::ssize(blocks);
  }
  /// Ends the trace.
  [[nodiscard]] std::vector<TracedArray> traced_arrays();

  const TraceJob& job;
  const Program& program;
  const Watch watch;
  const BlockList blocks;
  const TraceOptions options;
  const std::stop_token stop;
  Budget budget;
  std::deque<Storage> storage;  ///< For each of the program's arrays.
  std::atomic<bool> abandoned = false;

  // Only an ordered trace uses these.
  Publications publications;
  Count heap_used = 0;
};

}  // namespace gridlens::machine
