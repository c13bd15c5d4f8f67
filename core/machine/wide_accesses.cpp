#include "core/machine/wide_accesses.h"

#include <ranges>
#include <unordered_map>

namespace gridlens::machine {
namespace {

constexpr int widest_bits = 4;  ///< No access is wider than 2^4 bytes.
/// How many ops apart two accesses may be. It bounds the work on a huge block.
constexpr std::size_t reach = 2048;

/// The lowest bits of a value, as far as the compiler can know them.
struct LowBits {
  int known = 0;
  Word value = 0;

  [[nodiscard]] int zeros() const { return std::min(std::countr_zero(value), known); }
  friend bool operator==(LowBits, LowBits) = default;
};

LowBits low_bits(int known, Word value) {
  known = std::min(known, widest_bits);
  return {known, value & ((Word{1} << known) - 1)};
}

LowBits sum_of(LowBits a, LowBits b) {
  return low_bits(std::min(a.known, b.known), a.value + b.value);
}

LowBits product_of(LowBits a, LowBits b) {
  return low_bits(std::min(a.known + b.zeros(), b.known + a.zeros()), a.value * b.value);
}

LowBits either_of(LowBits a, LowBits b) {
  return low_bits(std::min({a.known, b.known, std::countr_zero(a.value ^ b.value)}), a.value);
}

/// What holds of each register wherever in the function it is set.
class Alignments {
 public:
  Alignments(std::span<std::vector<Op>> blocks, const Program& program) : program_(program) {
    for (bool changed = true; changed;) {
      changed = false;
      for (const Op& op : std::views::join(blocks)) {
        const auto outcome = op.results.size() == 1 ? outcome_of(op) : LowBits{};
        if (!outcome) continue;
        for (const Ref result : op.results) {
          const auto [known, fresh] = registers_.try_emplace(result, *outcome);
          const LowBits both = either_of(known->second, *outcome);
          changed |= fresh || std::exchange(known->second, both) != both;
        }
      }
    }
  }

  /// None for a register that nothing has set so far.
  [[nodiscard]] std::optional<LowBits> of(Ref ref) const {
    if (ref < 0) return low_bits(widest_bits, program_.constants[~ref][0]);
    const auto found = registers_.find(ref);
    return found == registers_.end() ? std::nullopt : std::optional(found->second);
  }

 private:
  [[nodiscard]] std::optional<LowBits> outcome_of(const Op& op) const {
    if (op.calculation.run == nullptr || op.sources.empty()) return LowBits{};
    const ptx::Instruction& instruction = *op.instruction;
    std::array<LowBits, 3> in{};
    for (std::size_t i = 0; i < std::min(op.sources.size(), in.size()); ++i) {
      const auto source = of(op.sources[i]);
      if (!source) return {};
      in.at(i) = *source;
    }
    const auto inexact = [](const std::string& word) {
      return word.contains('f') || word == "hi" || word == "sat";
    };
    if (std::ranges::any_of(instruction.modifiers, inexact)) return LowBits{};
    const auto [a, b, c] = in;
    const std::string& name = instruction.opcode;
    if (name == "mov" || name == "cvt") return a;
    if (name == "add") return sum_of(a, b);
    if (name == "sub") return sum_of(a, {b.known, -b.value});
    if (name == "mul") return product_of(a, b);
    if (name == "mad") return sum_of(product_of(a, b), c);
    if (name == "selp") return either_of(a, b);
    if (name == "and") return low_bits(std::max(a.zeros(), b.zeros()), 0);
    if (name == "or" || name == "xor") return low_bits(std::min(a.zeros(), b.zeros()), 0);
    if (name != "shl" || op.sources[1] >= 0) return LowBits{};
    const Word shift = std::min<Word>(program_.constants[~op.sources[1]][0], widest_bits);
    return product_of(a, low_bits(widest_bits, Word{1} << shift));
  }

  const Program& program_;
  std::unordered_map<Ref, LowBits> registers_;
};

bool is_plain_shared_word(const Op& op) {
  return op.places.size() == 1 && !op.guarded && !op.memory.strong && op.memory.items == 1 &&
         op.memory.item_bytes >= 4 && op.instruction->has("shared") &&
         (op.instruction->opcode == "ld" || op.instruction->opcode == "st");
}

bool is_sibling(const Op& a, const Op& b) {
  return is_plain_shared_word(b) && a.memory.action == b.memory.action && a.source == b.source &&
         a.memory.item_bytes == b.memory.item_bytes && a.places[0].base == b.places[0].base &&
         a.memory.sign_extends == b.memory.sign_extends;
}

bool sets(const Op& op, Ref ref) { return std::ranges::count(op.results, ref) > 0; }

/// Whether accesses like `first` may not move across `op`.
bool parts_siblings(const Op& first, const Op& op) {
  if (sets(op, first.places[0].base)) return true;
  if (op.calculation.run != nullptr || !op.counted ||
      (op.instruction->has("global") && op.places.size() == 1 && !op.memory.strong))
    return false;
  if (op.instruction->opcode != "ld" && op.instruction->opcode != "st") return true;
  const bool only_reads = first.memory.action == Action::Read && op.memory.action == Action::Read;
  return !op.places.empty() && (!only_reads || op.memory.strong) && !is_sibling(first, op);
}

/// Whether a load can move up to `first`, or a store down to `last`, with no register in its way.
bool can_move(const Op* access, const Op* first, const Op* last) {
  if (access->memory.action == Action::Write)
    return std::none_of(access, last, [&](const Op& op) { return sets(op, access->sources[0]); });
  const Ref result = access->results[0];
  return std::none_of(first, access, [&](const Op& op) {
    return sets(op, result) || std::ranges::count(op.sources, result) > 0 ||
           std::ranges::count(op.places, result, &Place::base) > 0;
  });
}

/// The parts are in order of address. The others stay as instructions that do nothing.
bool fuse(const std::vector<Op*>& parts) {
  const auto [first, last] = std::ranges::minmax(parts);
  if (!std::ranges::all_of(parts, [&](Op* part) { return can_move(part, first, last); }))
    return false;
  Op wide = *parts[0];
  wide.memory.items = static_cast<unsigned>(parts.size());
  for (const Op* part : parts | std::views::drop(1)) {
    wide.results.insert(wide.results.end(), part->results.begin(), part->results.end());
    wide.sources.insert(wide.sources.end(), part->sources.begin(), part->sources.end());
  }
  for (Op* part : parts) {
    *part = {.execute = [](Step&) {}, .instruction = part->instruction, .source = part->source};
  }
  *(wide.memory.action == Action::Read ? first : last) = wide;
  return true;
}

void widen_from(std::span<Op> ops, const Alignments& alignments) {
  const Op& first = ops.front();
  const LowBits base = alignments.of(first.places[0].base).value_or(LowBits{});
  const Word item_bytes = first.memory.item_bytes;
  if ((Word{1} << base.known) <= item_bytes) return;
  std::map<Word, Op*> siblings;
  for (Op& op : ops.first(std::min(ops.size(), reach))) {
    // Two stores to one place keep their order.
    if (is_sibling(first, op) && !siblings.emplace(op.places[0].offset, &op).second &&
        first.memory.action == Action::Write)
      break;
    if (parts_siblings(first, op)) break;
  }
  const Word offset = first.places[0].offset;
  for (Word width = Word{1} << base.known; width > item_bytes; width /= 2) {
    const Word start = offset - (base.value + offset) % width;
    std::vector<Op*> parts;
    for (Word at = start; at != start + width && siblings.contains(at); at += item_bytes)
      parts.push_back(siblings[at]);
    if (parts.size() * item_bytes == width && fuse(parts)) return;
  }
}

}  // namespace

void widen_shared_accesses(std::span<std::vector<Op>> blocks, const Program& program) {
  const Alignments alignments(blocks, program);
  for (std::vector<Op>& block : blocks) {
    for (std::size_t i = 0; i < block.size(); ++i) {
      if (is_plain_shared_word(block[i])) widen_from(std::span(block).subspan(i), alignments);
    }
  }
}

}  // namespace gridlens::machine
