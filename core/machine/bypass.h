#pragma once

#include "core/machine/program.h"

// Which ways of missing a barrier are faults.

namespace gridlens::machine {

/// An unrolled loop has copies of a barrier, and only their lines show that they are one.
[[nodiscard]] bool same_in_source(const Op& a, const Op& b);

/// Whether a thread that ends at `exit` has gone round the barrier into the code after it, and not
/// just left the kernel early. Both are ops of the kernel's own body.
[[nodiscard]] bool goes_round(const Program& program, Pc barrier, Pc exit);

}  // namespace gridlens::machine
