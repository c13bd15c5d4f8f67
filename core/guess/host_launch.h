#pragma once

#include "core/guess/hints.h"
#include "core/source/entries.h"
#include "core/source/host_code.h"

namespace gridlens::guess {

/// As much of the kernel's first `<<<>>>` as can be read without running the program.
[[nodiscard]] HostLaunch host_launch_of(const source::Outline& outline, const source::Entry& entry,
                                        const Inputs& inputs);

}  // namespace gridlens::guess
