#pragma once

#include "core/machine/transfer.h"
#include "core/trace/replay.h"

namespace gridlens::machine {

/// Thrown when a replay holds as much as it may.
struct ReplayFull : std::exception {};

/// Writes down all that one block does.
class Recorder {
 public:
  void start() { *this = {}; }
  void record_op(const Step& step);
  void record_access(const Step& step, const Transfer& transfer, const Array& array, Mask lanes);
  /// The step is that of a path which waited there.
  void record_barrier(const Step& step);

  Replay replay;

 private:
  struct WarpClock {
    Count instructions = 0;
    std::optional<std::size_t> stretch;
  };

  Event& add_event(const Step& step);

  std::array<WarpClock, lane_count> clocks_{};
};

}  // namespace gridlens::machine
