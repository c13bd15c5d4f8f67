#pragma once

#include "core/gpu/compiler.h"

namespace gridlens {

/// Checks arguments against a kernel's parameters, and pads a struct to its parameter's alignment.
/// An error names the parameter, and its field is the argument's.
[[nodiscard]] Result<> fit_arguments(std::span<PlannedArgument> arguments, std::string_view kernel,
                                     const Binary& binary, const CompiledEntry& entry);

/// Tells a plan whose arguments fit what the parameters say: the names that were not typed, and
/// which buffers are const.
void adopt_parameters(Plan& plan, std::span<const Parameter> parameters);

/// Adds a finding for each buffer whose bytes the kernel takes as another kind of number.
void warn_of_other_types(Plan& plan, std::span<const Parameter> parameters);

}  // namespace gridlens
