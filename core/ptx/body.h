#pragma once

#include "core/ptx/lexer.h"
#include "core/ptx/module.h"

namespace gridlens::ptx {

/// Reads from the opening brace to the closing one. A vector register, or one of 128 bits, becomes
/// a `Vector` of plain ones. A selector such as `.b0` goes into the register operand's name.
void read_body(Lexer& lexer, Function& function);

}  // namespace gridlens::ptx
