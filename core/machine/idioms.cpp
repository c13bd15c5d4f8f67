#include "core/machine/idioms.h"

#include <ranges>
#include <set>
#include <utility>

#include "core/machine/decoder.h"

namespace gridlens::machine {
namespace {

using Blocks = std::span<std::vector<Op>>;

/// `old = *p; do { ... atomicCAS(p, old, ...) } while (...)` is the usual way to build an atomic,
/// and `if (x > *p) atomicMax(p, x)` a way to spare one. Neither works with a count.
void mark_atomic_seeds(Blocks blocks) {
  std::map<std::pair<Ref, Word>, std::vector<Op*>> loads;
  for (Op& op : std::views::join(blocks)) {
    if (op.places.size() != 1 || op.memory.action == Action::Write) continue;
    auto& earlier = loads[{op.places[0].base, op.places[0].offset}];
    const ptx::Instruction& instruction = *op.instruction;
    if (op.memory.action == Action::Read) {
      earlier.push_back(&op);
    } else if (!instruction.has("add") && !instruction.has("inc") && !instruction.has("dec")) {
      for (Op* load : std::exchange(earlier, {})) load->memory.seeds_atomic = true;
    }
  }
}

void mark_uses_of_reads(Blocks blocks) {
  std::set<Ref> compared;
  std::set<Ref> computed_with;
  for (const Op& op : std::views::join(blocks)) {
    const bool compares = op.calculation.run != nullptr && op.instruction->opcode == "setp";
    (compares ? compared : computed_with).insert(op.sources.begin(), op.sources.end());
    for (const Place& place : op.places) computed_with.insert(place.base);
  }
  for (Op& op : std::views::join(blocks)) {
    const auto any_in = [&](const std::set<Ref>& used) {
      return std::ranges::any_of(op.results, [&](Ref result) { return used.contains(result); });
    };
    if (op.memory.action == Action::Write || any_in(computed_with)) continue;
    op.memory.only_compared = true;
    if (op.memory.action == Action::Update && !any_in(compared)) op.results.clear();
  }
}

void mark_constant_writes(Blocks blocks) {
  std::map<Ref, int> settings;
  for (const Op& op : std::views::join(blocks)) {
    for (const Ref result : op.results) ++settings[result];
  }
  std::set<Ref> constant;
  const auto is_constant = [&](Ref ref) { return ref < 0 || constant.contains(ref); };
  for (Op& op : std::views::join(blocks)) {
    if (!std::ranges::all_of(op.sources, is_constant)) continue;
    op.memory.writes_constant = op.memory.action == Action::Write && !op.sources.empty();
    if (op.calculation.run == nullptr && op.execute != copy_registers) continue;
    for (const Ref result : op.results) {
      if (settings[result] == 1) constant.insert(result);
    }
  }
}

}  // namespace

void mark_idioms(std::span<std::vector<Op>> blocks) {
  mark_atomic_seeds(blocks);
  mark_uses_of_reads(blocks);
  mark_constant_writes(blocks);
}

}  // namespace gridlens::machine
