#pragma once

#include "ui/trace/traced.h"

namespace gridlens::ui {

/// All of one line's accesses to one memory space, in the traced blocks.
struct LineTraffic {
  SourceLine source;
  Traffic traffic;
};

/// The access that Memory or Banks shows, and those that the user can go to from it.
struct AccessChoice {
  Space space = Space::Global;
  std::vector<LineTraffic> lines;  ///< Those that use the space, in order.
  SourceLine source;
  /// These are of the line, in the replay. They are empty if its block makes no access there.
  std::vector<Count> warps;
  std::vector<std::size_t> events;  ///< Of one warp.
  std::size_t chosen = 0;           ///< In `events`.
};

[[nodiscard]] Traffic traffic_of(const Event& event);
/// A run that does not start on a sector takes one more than the ideal, which is no real loss.
[[nodiscard]] bool wasteful(const Traffic& traffic, Space space);

/// Takes the access that stepping has got to, or else the costliest of the selected warp on the
/// selected line, or else on the costliest line. Where `space` is global, a step or a line that
/// uses only shared memory is followed there. It needs the replay.
[[nodiscard]] AccessChoice choose_access(const Traced& traced, Space space);

}  // namespace gridlens::ui
