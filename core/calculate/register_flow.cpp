#include "core/calculate/register_flow.h"

#include "core/calculate/modifiers.h"

namespace gridlens::calculate {
namespace {

void collect_registers(const ptx::Operand& operand, std::vector<RegisterNumber>& into) {
  if (operand.kind == ptx::Operand::Kind::Register) into.push_back(operand.value);
  for (const ptx::Operand& item : operand.items) collect_registers(item, into);
}

}  // namespace

RegisterUse registers_of(const ptx::Instruction& instruction) {
  RegisterUse use;
  for (const ptx::Operand& operand : instruction.operands) {
    const bool result =
        &operand == instruction.operands.data() && operand.kind != ptx::Operand::Kind::Address;
    collect_registers(operand, result ? use.written : use.read);
  }
  // Lanes that skip the instruction keep the old value.
  if (instruction.guard) use.read.insert(use.read.end(), use.written.begin(), use.written.end());
  return use;
}

std::vector<BasicBlock> basic_blocks(ptx::Function& function) {
  std::set<std::size_t> ends{function.body.size()};
  const auto add_targets = [&](const std::vector<ptx::Operand>& operands) {
    for (const ptx::Operand& operand : operands) {
      if (operand.kind == ptx::Operand::Kind::Label) ends.insert(operand.value);
    }
  };
  for (const auto& [name, labels] : function.jump_tables) add_targets(labels);
  for (std::size_t at = 0; at < function.body.size(); ++at) {
    add_targets(function.body[at].operands);
    if (is_among(function.body[at].opcode, "bra|brx|call|ret|exit|trap")) ends.insert(at + 1);
  }
  std::vector<BasicBlock> blocks;
  std::size_t start = 0;
  for (const std::size_t end : ends) {
    blocks.push_back(std::span(function.body).subspan(start, end - start));
    start = end;
  }
  return blocks;
}

std::set<RegisterNumber> passed_between(std::span<const BasicBlock> blocks) {
  std::set<RegisterNumber> passed;
  for (const BasicBlock block : blocks) {
    std::set<RegisterNumber> written;
    for (const ptx::Instruction& instruction : block) {
      const RegisterUse use = registers_of(instruction);
      for (const RegisterNumber number : use.read) {
        if (!written.contains(number)) passed.insert(number);
      }
      written.insert(use.written.begin(), use.written.end());
    }
  }
  return passed;
}

std::map<RegisterNumber, ptx::Operand> constants_in(const ptx::Function& function) {
  std::map<RegisterNumber, ptx::Operand> constants;
  std::set<RegisterNumber> written;
  for (const ptx::Instruction& instruction : function.body) {
    const std::vector<RegisterNumber> results = registers_of(instruction).written;
    const bool sets_literal = instruction.opcode == "mov" && results.size() == 1 &&
                              instruction.operands.back().kind == ptx::Operand::Kind::Float32;
    for (const RegisterNumber number : results) {
      if (written.insert(number).second && sets_literal)
        constants[number] = instruction.operands.back();
      else
        constants.erase(number);
    }
  }
  return constants;
}

}  // namespace gridlens::calculate
