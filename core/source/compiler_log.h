#pragma once

#include "core/source/diagnostics.h"
#include "core/source/slice.h"

namespace gridlens::source {

/// The name of the prelude among the compiler's headers.
inline constexpr std::string_view prelude_name = "gridlens/prelude.cuh";

/// Only the messages of a log, without what slicing and probing caused.
[[nodiscard]] std::string cleaned_log(std::string_view log, const Words& declared = {});

/// The kept declarations that errors lie in and that the kernels might do without. A name may have
/// led to them by chance, as a kernel's `size` does to a host constant of that name.
[[nodiscard]] Declarations dispensable(const Outline& outline, const Slice& slice,
                                       std::string_view log);

/// Whether an error is about one of the declarations, as any may be about an operator.
[[nodiscard]] bool misses_any(std::string_view log, const Declarations& declarations);

/// What might explain the errors: headers that were missing, and host code that a kernel uses.
[[nodiscard]] std::string notes_on(const Outline& outline, std::string_view log);

}  // namespace gridlens::source
