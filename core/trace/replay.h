#pragma once

#include "core/memory/access.h"
#include "core/trace/trace.h"

namespace gridlens {

/// An access of one warp to one array, or a barrier that opened.
struct Event {
  bool barrier = false;
  Count warp = 0;
  Count step = 0;       ///< How many warp instructions the block had run.
  Count warp_step = 0;  ///< How many of its own the warp had, as stretches count them.
  SourceLine source;
  int ptx_line = 0;

  Flow flow = Flow::GlobalLoad;
  std::size_t array = 0;  ///< In the trace's `arrays`.
  /// Its addresses are `origin` plus the offsets in the array, which may lie outside it.
  WarpAccess access;
  Count origin = 0;
  std::string values;  ///< What each of the 32 lanes read or wrote, `access.width` bytes apiece.
};

/// Instructions of one line that a warp ran one after another with the same lanes.
struct Stretch {
  Count warp = 0;
  Count start = 0;  ///< In the warp's own instructions.
  Count length = 0;
  std::uint32_t lanes = 0;
  SourceLine source;
  bool ends_at_barrier = false;
};

/// All that one block did, in the order in which the tracer ran it.
struct Replay {
  Count block = 0;
  std::vector<Event> events;
  std::vector<Stretch> stretches;
  bool cut_short = false;  ///< The block goes on beyond what is kept.
};

inline constexpr std::size_t max_replay_events = 50'000;

/// Traces one block again. Where `before` was ordered, the blocks that ran before it run first.
[[nodiscard]] Result<Replay> replay(const TraceJob& job, const Trace& before, Count block,
                                    const std::stop_token& stop = {});

}  // namespace gridlens
