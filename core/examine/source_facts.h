#pragma once

#include "core/gpu/compiler.h"
#include "core/trace/trace.h"

namespace gridlens {

/// Mends a trace with what the source says and its PTX no longer does: the types and shapes of
/// shared arrays, where a race needs its barrier, and whether threads that miss one have returned.
void add_source_facts(const CompileJob& job, Trace& trace);

}  // namespace gridlens
