#pragma once

#include "core/findings/finding.h"
#include "core/trace/trace.h"

namespace gridlens {

/// One for each code and source line, or for a race each pair of lines.
[[nodiscard]] Findings fault_findings(const TraceJob& job, const Trace& trace);

/// The lines that waste a real share of the launch's sectors, wavefronts or lanes. None is an
/// error.
[[nodiscard]] Findings counter_findings(const TraceJob& job, const Trace& trace);

/// Says how much of an array a complete trace left unwritten.
[[nodiscard]] Finding unwritten_finding(const TracedArray& array, Severity severity);

}  // namespace gridlens
