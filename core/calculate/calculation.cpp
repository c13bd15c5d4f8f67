#include "core/calculate/calculation.h"

#include <map>

#include "core/base/text.h"
#include "core/calculate/matrix.h"
#include "core/calculate/rule.h"

namespace gridlens::calculate {
namespace {

using RulesByOpcode = std::multimap<std::string, const Rule*>;

RulesByOpcode index_rules() {
  RulesByOpcode rules;
  for (const auto family :
       {integer_rules(), bit_rules(), move_rules(), comparison_rules(), video_rules(),
        host_float_rules(), float_rules(), approximate_rules(), conversion_rules()}) {
    for (const Rule& rule : family) {
      for (const std::string& opcode : split(rule.opcodes, '|')) rules.emplace(opcode, &rule);
    }
  }
  return rules;
}

Calculator fastest(const Loop& loop) {
#ifdef __x86_64__
  if (loop.with_avx2 != nullptr && __builtin_cpu_supports("avx2") &&
      __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2")) {
    return loop.with_avx2;
  }
#endif
  return loop.portable;
}

/// As in `%r1.b0`.
bool selects_part(const ptx::Operand& operand) {
  return operand.kind == ptx::Operand::Kind::Register && operand.name.contains('.');
}

}  // namespace

std::optional<Calculation> find_calculation(const ptx::Instruction& instruction) {
  if (instruction.operands.empty() || std::ranges::any_of(instruction.operands, selects_part))
    return std::nullopt;
  if (const auto matrix = find_matrix_calculation(instruction)) return matrix;

  const std::size_t results = values_in(instruction.operands.front());
  std::size_t sources = 0;
  for (const ptx::Operand& operand : std::span(instruction.operands).subspan(1))
    sources += values_in(operand);

  static const RulesByOpcode rules = index_rules();
  for (auto [entry, end] = rules.equal_range(instruction.opcode); entry != end; ++entry) {
    const Rule& rule = *entry->second;
    const bool reads = rule.carry == Carry::In || rule.carry == Carry::Both;
    const bool writes = rule.carry == Carry::Out || rule.carry == Carry::Both;
    if (rule.loop.sources != sources + truth(reads) || rule.loop.results != results + truth(writes))
      continue;
    if (const auto modifiers = match(instruction, rule.pattern))
      return Calculation{fastest(rule.loop), modifiers->mode, reads, writes};
  }
  return std::nullopt;
}

}  // namespace gridlens::calculate
