#pragma once

#include <set>

#include "core/ptx/module.h"
#include "core/source/kernels.h"
#include "core/source/signature.h"

namespace gridlens::source {

/// By their C++ names where they have them.
[[nodiscard]] std::vector<DeclaredKernel> declared_kernels(const ptx::Module& module);

/// Takes the name in the PTX, or the C++ name with as little of it as tells it from the others.
[[nodiscard]] Result<const ptx::Function*> find_entry(const ptx::Module& module,
                                                      std::string_view name);

/// As far as the mangled name and the kernel's own instructions tell.
[[nodiscard]] std::vector<Parameter> parameters_of(const ptx::Function& kernel);

/// The bytes of the shared variables that a kernel or its functions name.
[[nodiscard]] Count static_shared_of(const ptx::Module& module, const ptx::Function& kernel);

/// Every variable, function and special register that a kernel or its functions name.
[[nodiscard]] std::set<std::string> symbols_of(const ptx::Module& module,
                                               const ptx::Function& kernel);

}  // namespace gridlens::source
