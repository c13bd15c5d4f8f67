#pragma once

#include <map>
#include <set>
#include <span>

#include "core/ptx/module.h"

// What `contract` needs to know of where a function's values go.

namespace gridlens::calculate {

using RegisterNumber = std::uint64_t;
using BasicBlock = std::span<ptx::Instruction>;

struct RegisterUse {
  std::vector<RegisterNumber> read;
  std::vector<RegisterNumber> written;
};

[[nodiscard]] RegisterUse registers_of(const ptx::Instruction& instruction);
[[nodiscard]] std::vector<BasicBlock> basic_blocks(ptx::Function& function);
/// The registers that some block reads before it writes them.
[[nodiscard]] std::set<RegisterNumber> passed_between(std::span<const BasicBlock> blocks);
/// The literal in each register that nothing but one `mov` of that literal writes.
[[nodiscard]] std::map<RegisterNumber, ptx::Operand> constants_in(const ptx::Function& function);

}  // namespace gridlens::calculate
