#pragma once

#include <string>

#include "core/findings/finding.h"
#include "core/trace/trace.h"

// How findings name the things of a trace.

namespace gridlens {

/// "thread (8, 0) of block (1, 2)"
[[nodiscard]] std::string thread_phrase(const TraceJob& job, ThreadId thread);

/// "C[3, 17]". One that lies before the start goes by its row-major number.
[[nodiscard]] std::string element_phrase(const TracedArray& array, Count element);

/// "line 15", or "line 3 of tile.cuh".
[[nodiscard]] std::string line_phrase(const TraceJob& job, SourceLine source);

/// Adds a line to those of a finding, unless they are of another file.
void add_line(Finding& finding, const TraceJob& job, SourceLine source);

}  // namespace gridlens
