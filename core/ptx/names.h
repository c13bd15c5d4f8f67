#pragma once

#include <string>

#include "core/ptx/module.h"

namespace gridlens::ptx {

/// A name that is not mangled stays as it is.
[[nodiscard]] std::string demangled_name(const std::string& symbol);

/// "tile" for `transpose(float*)::tile`.
[[nodiscard]] std::string source_name(const std::string& symbol);

/// The compiler makes up such variables for string literals and the maths library's tables.
[[nodiscard]] bool is_made_up(const Variable& variable);

/// The `__constant__` or `__device__` variable that is to get `bytes` of data. It is named as in
/// the PTX or as in the source.
[[nodiscard]] Result<const Variable*> find_variable(const Module& module, const std::string& name,
                                                    Count bytes);

}  // namespace gridlens::ptx
