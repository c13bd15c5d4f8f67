#pragma once

#include "core/machine/device.h"
#include "core/machine/recorder.h"

namespace gridlens::machine {

/// The blocks of a launch to run.
struct Selection {
  BlockList blocks;
  /// For each listed block, how many it stands for. Empty if each counts once.
  std::vector<double> weights;
  /// Records the block with this ordinal, and ends the run when it has.
  Recorder* recorder = nullptr;
  Ordinal recorded = 0;
};

/// Runs blocks on all cores if they turn out not to depend on each other, and else in order.
/// `watch` keeps what was learnt about the kernel, for the next call.
[[nodiscard]] Result<Trace> run_launch(const TraceJob& job, const Program& program, Watch& watch,
                                       const Selection& selection, const TraceOptions& options,
                                       const std::stop_token& stop, const BlockProgress& progress);

}  // namespace gridlens::machine
