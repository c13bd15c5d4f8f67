#pragma once

#include "core/trace/trace.h"

namespace gridlens {

/// The job's grid, with each axis lengthened for as long as the next block along it reads or writes
/// elements of its own, writes something, and has no fault. A kernel that spreads its work over
/// whatever grid it gets keeps that grid.
[[nodiscard]] Result<Dim3> grown_grid(TraceJob job, Dim3 limit, const std::stop_token& stop);

/// Block `index` of the job alone, with footprints.
[[nodiscard]] Result<Trace> trace_one_block(const TraceJob& job, Dim3 index,
                                            const std::stop_token& stop);

}  // namespace gridlens
