#pragma once

#include <unordered_map>

#include "core/machine/program.h"

namespace gridlens::machine {

/// One call of a function.
struct Frame {
  const Routine* routine = nullptr;
  std::size_t first_register = 0;
  Count first_local = 0;
  Pc call = 0;  ///< The op that made it.

  [[nodiscard]] Count local_end() const { return first_local + routine->local_bytes; }
  friend bool operator==(const Frame&, const Frame&) = default;
};

/// Lanes of a warp that are at the same place and run together.
struct Path {
  enum class State : std::uint8_t {
    Ready,
    Polling,  ///< It is spinning on memory, so others go first.
    AtLanes,  ///< It waits for other lanes of the warp.
    AtBarrier,
  };

  Pc pc = 0;  ///< Of the next op. One that waits does so in the op before.
  Mask lanes = 0;
  State state = State::Ready;
  Mask awaited = 0;  ///< The lanes, or the number of the barrier.
  Frame frame;
  std::vector<Frame> callers;  ///< Outermost first.

  [[nodiscard]] bool waits() const { return state >= State::AtLanes; }
  [[nodiscard]] bool in_same_call(const Path& other) const {
    return frame == other.frame && callers == other.callers;
  }
};

/// A `cp.async` that some lanes have not waited for.
struct PendingCopy {
  Lanes addresses{};
  /// The number of each lane's group.
  std::array<std::uint32_t, lane_count> groups{};
  Mask lanes = 0;
  Count bytes = 0;
};

struct Warp {
  unsigned index = 0;
  Mask live = 0;
  /// It has room for one a lane from the start, so adding one moves no other.
  std::vector<Path> paths;
  /// Paths in different calls overlap here, which is harmless since they have different lanes.
  std::vector<Lanes> registers;
  /// Where a register holds a value from unwritten memory, the read that fetched it; else 0.
  std::vector<Lanes> taints;
  std::array<std::vector<std::byte>, lane_count> locals;
  std::map<std::pair<unsigned, Word>, Word> local_taints;  ///< By lane and address.

  /// What the lanes that meet in a shuffle or a vote have brought.
  Lanes offered{};
  Lanes offered_taints{};
  /// A digest of what each strong read saw the last time.
  std::unordered_map<Pc, Word> polls;
  std::vector<PendingCopy> copies;
  std::array<std::uint32_t, lane_count> committed_groups{};

  [[nodiscard]] unsigned thread(unsigned lane) const { return index * lane_count + lane; }
};

class Block;

/// One op being run by some lanes of one path.
struct Step {
  Block& block;
  Warp& warp;
  Path& path;
  Lanes* frame;
  const Lanes* constants;
  const Op* op = nullptr;
  Mask lanes = 0;           ///< The path's, less those whose guard is false.
  bool reschedule = false;  ///< The warp's paths have changed, or this one cannot go on.

  [[nodiscard]] const Lanes& value(Ref ref) const { return ref < 0 ? constants[~ref] : frame[ref]; }
  [[nodiscard]] const Lanes& source(std::size_t index) const { return value(op->sources[index]); }
  /// Write only the step's lanes of it.
  [[nodiscard]] Lanes& result(std::size_t index) const { return frame[op->results[index]]; }
  /// The generic address of one of the op's places.
  [[nodiscard]] Word address(std::size_t index, unsigned lane) const {
    const Place& place = op->places[index];
    return place.address(value(place.base)[lane]);
  }
  /// The first lane's value, for an operand that all lanes agree on.
  [[nodiscard]] std::uint32_t uniform(std::size_t index) const {
    return static_cast<std::uint32_t>(source(index)[first_lane(lanes)]);
  }

  template <class Compute>
  void set_each(std::size_t index, const Compute& compute) const {
    Lanes& into = result(index);
    if (lanes == all_lanes) {
      for (unsigned lane = 0; lane < lane_count; ++lane) into[lane] = compute(lane);
    } else {
      for (const unsigned lane : LanesOf(lanes)) into[lane] = compute(lane);
    }
  }
  void set_all(std::size_t index, Word same) const {
    set_each(index, [same](unsigned) { return same; });
  }

  /// Moves some of the path's lanes to a new one.
  void fork(Mask leaving, Pc pc) {
    Path& added = warp.paths.emplace_back(path);
    added.pc = pc;
    added.lanes = leaving;
    path.lanes &= ~leaving;
    reschedule = true;
  }
  void wait(Path::State state, Mask awaited = 0) {
    path.state = state;
    path.awaited = awaited;
    reschedule = true;
  }
};

}  // namespace gridlens::machine
