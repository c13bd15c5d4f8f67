#pragma once

#include "core/gpu/compiler.h"

namespace gridlens::source {

/// `compile_job` for a kernel that declares no mapping.
[[nodiscard]] Result<CompileJob> own_job(const Kernel& kernel, const Plan& plan);

}  // namespace gridlens::source
