#pragma once

#include <limits>
#include <memory>
#include <vector>

#include "core/machine/program.h"

// Which accesses happen before which. Each block has a clock that ticks at every synchronisation.

namespace gridlens::machine {

using Time = std::uint32_t;
/// A block's place among those that are traced.
using Ordinal = std::uint32_t;

inline constexpr unsigned max_block_threads = 1024;
inline constexpr unsigned max_block_warps = max_block_threads / lane_count;
/// The time of an asynchronous copy that nobody has waited for. It is before nothing.
inline constexpr Time in_flight = std::numeric_limits<Time>::max();

/// One access, as memory remembers it.
struct Stamp {
  static constexpr int thread_bits = 10;
  static constexpr std::uint32_t reads = 1U << (thread_bits + pc_bits);  ///< It only reads.
  static constexpr std::uint32_t strong = reads << 1;
  static constexpr std::uint32_t agreed = reads << 2;  ///< Another thread wrote the same value.

  Ordinal block = 0;
  Time time = 0;  ///< 0 if there was none.
  /// The thread, the op and the flags. Bit-fields would take three times as long to fill.
  std::uint32_t who = 0;

  [[nodiscard]] unsigned thread() const { return who % max_block_threads; }
  [[nodiscard]] unsigned warp() const { return thread() / lane_count; }
  [[nodiscard]] unsigned lane() const { return who % lane_count; }
  [[nodiscard]] Pc pc() const { return (who % reads) >> thread_bits; }
  [[nodiscard]] bool is(std::uint32_t flag) const { return (who & flag) != 0; }
  /// For the stamp of a warp's lane 0.
  [[nodiscard]] Stamp of_lane(unsigned other) const { return {block, time, who + other}; }
};

/// All that some threads did before some time.
struct Span {
  Mask warps = 0;
  Mask lanes = 0;
  Ordinal first_block = 0;
  Ordinal last_block = 0;
  Time time = 0;

  friend auto operator<=>(const Span&, const Span&) = default;
};

/// What is known to have happened; null for nothing. To stay small, it may come to claim more than
/// is known. That can hide a race, but never invent one.
using Knowledge = std::shared_ptr<const std::vector<Span>>;

[[nodiscard]] Knowledge joined(const Knowledge& a, const Knowledge& b);

/// What the threads of one block know. Barriers of the whole block or of a whole warp, which are
/// nearly all, only move a time.
class Ordering {
 public:
  void start(Ordinal block);

  [[nodiscard]] Ordinal block() const { return block_; }
  [[nodiscard]] Time now() const { return now_; }
  /// The time of the block's last barrier.
  [[nodiscard]] Time floor() const { return floor_; }

  /// Whether it was in this block and before its last barrier, or never happened.
  [[nodiscard]] bool settled(const Stamp& stamp) const {
    return stamp.time == 0 || (stamp.time < floor_ && stamp.block == block_);
  }
  /// Whether it happened before what `thread` does now.
  [[nodiscard]] bool before(const Stamp& stamp, unsigned thread) const {
    if (settled(stamp)) return true;
    const bool same_warp = stamp.block == block_ && stamp.warp() == thread / lane_count;
    if (same_warp && stamp.time < warp_floors_[stamp.warp()]) return true;
    if (same_warp && stamp.thread() == thread) return stamp.time != in_flight;
    return informed_ && known_before(stamp, thread);
  }

  void sync_block();
  /// `whole` says that the warp has no other live lanes.
  void sync_lanes(unsigned warp, Mask lanes, bool whole);
  /// All that these threads know and have done so far.
  [[nodiscard]] Knowledge release(unsigned warp, Mask lanes);
  void acquire(unsigned warp, Mask lanes, const Knowledge& knowledge);

  /// What a thread's last fence made ready for its next strong write to publish.
  struct Fenced {
    Knowledge to_block;
    Knowledge to_device;
  };
  void fence(unsigned warp, Mask lanes, bool block_scope);
  /// Null if no thread of the block has passed a fence.
  [[nodiscard]] const Fenced* fenced(unsigned thread) const {
    return fenced_.empty() ? nullptr : &fenced_[thread];
  }

 private:
  [[nodiscard]] bool known_before(const Stamp& stamp, unsigned thread) const;
  [[nodiscard]] Knowledge pooled(unsigned warp, Mask lanes) const;

  Ordinal block_ = 0;
  Time now_ = 1;
  Time floor_ = 0;
  std::array<Time, max_block_warps> warp_floors_{};
  bool informed_ = false;         ///< Any of the knowledge below may be set.
  Knowledge common_;              ///< Of all threads.
  std::vector<Knowledge> known_;  ///< Of each thread; empty if none has any.
  std::vector<Fenced> fenced_;
};

}  // namespace gridlens::machine
