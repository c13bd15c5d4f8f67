#pragma once

#include "core/ptx/lexer.h"
#include "core/ptx/module.h"

namespace gridlens::ptx {

/// For ".shared" or "shared::cta"; none for any other word.
[[nodiscard]] std::optional<StateSpace> space_named(std::string_view word);

/// Reads what follows a state space, such as `.align 4 .b8 a[16] = {1, 2}`. With `several`, more
/// names may follow after commas.
[[nodiscard]] std::vector<Variable> read_variables(Lexer& lexer, StateSpace space, bool several);

}  // namespace gridlens::ptx
