#include <map>
#include <set>
#include <span>

#include "core/calculate/floats.h"

// Within a basic block, `ptxas` fuses a product if every use of it is an addition or a subtraction
// that is still free, directly or through `neg` and `mov`. Products with one use go first.

namespace gridlens::calculate {
namespace {

using ptx::Instruction;
using ptx::Operand;
using RegisterNumber = std::uint64_t;

void collect_registers(const Operand& operand, std::vector<RegisterNumber>& into) {
  if (operand.kind == Operand::Kind::Register) into.push_back(operand.value);
  for (const Operand& item : operand.items) collect_registers(item, into);
}

struct RegisterUse {
  std::vector<RegisterNumber> read;
  std::vector<RegisterNumber> written;
};

RegisterUse registers_of(const Instruction& instruction) {
  RegisterUse use;
  for (const Operand& operand : instruction.operands) {
    const bool result =
        &operand == instruction.operands.data() && operand.kind != Operand::Kind::Address;
    collect_registers(operand, result ? use.written : use.read);
  }
  // Lanes that skip the instruction keep the old value.
  if (instruction.guard) use.read.insert(use.read.end(), use.written.begin(), use.written.end());
  return use;
}

std::vector<std::span<Instruction>> basic_blocks(ptx::Function& function) {
  std::set<std::size_t> ends{function.body.size()};
  const auto add_targets = [&](const std::vector<Operand>& operands) {
    for (const Operand& operand : operands) {
      if (operand.kind == Operand::Kind::Label) ends.insert(operand.value);
    }
  };
  for (const auto& [name, labels] : function.jump_tables) add_targets(labels);
  for (std::size_t at = 0; at < function.body.size(); ++at) {
    add_targets(function.body[at].operands);
    if (is_among(function.body[at].opcode, "bra|brx|call|ret|exit|trap")) ends.insert(at + 1);
  }
  std::vector<std::span<Instruction>> blocks;
  std::size_t start = 0;
  for (const std::size_t end : ends) {
    blocks.push_back(std::span(function.body).subspan(start, end - start));
    start = end;
  }
  return blocks;
}

/// The registers that some block reads before it writes them.
std::set<RegisterNumber> passed_between(std::span<const std::span<Instruction>> blocks) {
  std::set<RegisterNumber> passed;
  for (const auto block : blocks) {
    std::set<RegisterNumber> written;
    for (const Instruction& instruction : block) {
      const RegisterUse use = registers_of(instruction);
      for (const RegisterNumber number : use.read) {
        if (!written.contains(number)) passed.insert(number);
      }
      written.insert(use.written.begin(), use.written.end());
    }
  }
  return passed;
}

bool has_scalars(const Instruction& instruction, std::size_t count) {
  return instruction.operands.size() == count &&
         instruction.operands.front().kind == Operand::Kind::Register &&
         std::ranges::none_of(instruction.operands, [](auto& one) { return !one.items.empty(); });
}

/// An approximate division ends in a multiplication.
std::optional<Modifiers> as_product(const Instruction& instruction) {
  if (instruction.guard || !has_scalars(instruction, instruction.opcode == "rcp" ? 2 : 3))
    return std::nullopt;
  if (instruction.opcode == "mul") return match(instruction, "ftz? FLOAT|f16x2|bf16x2");
  if (instruction.opcode == "div") return match(instruction, "approx|full ftz? f32");
  return instruction.opcode == "rcp" ? match(instruction, "approx f32") : std::nullopt;
}

/// `ptxas` works out the reciprocal of a constant divisor itself, and rounds it correctly.
void multiply_by_reciprocal(Instruction& instruction) {
  if (instruction.opcode != "div" || !has_scalars(instruction, 3) ||
      !match(instruction, "approx|full ftz? f32")) {
    return;
  }
  Operand& divisor = instruction.operands.back();
  if (divisor.kind != Operand::Kind::Float32) return;
  const Word inverse = encode(quotient({.significand = 1}, decode(divisor.value, f32)), f32);
  if (f32.magnitude(inverse) < f32.least_normal() || f32.magnitude(inverse) > f32.largest()) return;
  divisor.value = inverse;
  instruction.opcode = "mul";
  std::erase_if(instruction.modifiers, [](auto& word) { return is_among(word, "approx|full"); });
}

struct Product {
  struct Use {
    Instruction* sum = nullptr;
    std::size_t operand = 0;
    bool negated = false;
  };

  Instruction* instruction = nullptr;
  Modifiers modifiers;
  std::vector<Use> uses;
  bool needed = false;  ///< Something takes its rounded value.
};

/// Follows the products of one block through its registers.
class ProductFinder {
 public:
  void visit(Instruction& instruction) {
    const RegisterUse use = registers_of(instruction);
    const std::optional<Holder> copy = copied_by(instruction);
    if (!copy && !add_uses(instruction)) {
      for (const RegisterNumber number : use.read) need(number);
    }
    for (const RegisterNumber number : use.written) {
      if (instruction.guard) need(number);
      holders_.erase(number);
    }
    if (copy) holders_[use.written.front()] = *copy;
    if (const auto modifiers = as_product(instruction)) {
      holders_[use.written.front()] = {products_.size()};
      products_.push_back({&instruction, *modifiers});
    }
  }

  std::vector<Product> finish(const std::set<RegisterNumber>& passed) {
    for (const auto& [number, holder] : holders_) {
      if (passed.contains(number)) need(number);
    }
    std::erase_if(products_, [](const Product& one) { return one.needed || one.uses.empty(); });
    return std::move(products_);
  }

 private:
  struct Holder {
    std::size_t product = 0;
    bool negated = false;
  };

  void need(RegisterNumber number) {
    if (const auto found = holders_.find(number); found != holders_.end())
      products_[found->second.product].needed = true;
  }

  [[nodiscard]] std::optional<Holder> holder_of(const Operand& operand) const {
    const auto found = holders_.find(operand.value);
    if (operand.kind != Operand::Kind::Register || found == holders_.end()) return std::nullopt;
    return found->second;
  }

  /// Whether the instruction has no rounding of its own, and the product's type and `.ftz`.
  [[nodiscard]] bool agrees(const Instruction& instruction, Holder holder) const {
    const Modifiers product = products_[holder.product].modifiers;
    return instruction.has("ftz") == product.has(Flag::Ftz) &&
           match(instruction, "ftz? sat? " + std::string(product.type().name));
  }

  [[nodiscard]] std::optional<Holder> copied_by(const Instruction& instruction) const {
    if (instruction.guard || !has_scalars(instruction, 2)) return std::nullopt;
    const std::optional<Holder> holder = holder_of(instruction.operands.back());
    if (!holder || instruction.opcode == "mov") return holder;
    if (instruction.opcode != "neg" || !agrees(instruction, *holder)) return std::nullopt;
    return Holder{holder->product, !holder->negated};
  }

  /// False unless the instruction is an addition or a subtraction.
  bool add_uses(Instruction& instruction) {
    if (!is_among(instruction.opcode, "add|sub") || !has_scalars(instruction, 3)) return false;
    for (const std::size_t operand : {1, 2}) {
      const std::optional<Holder> holder = holder_of(instruction.operands[operand]);
      if (!holder) continue;
      Product& product = products_[holder->product];
      const bool twice = !product.uses.empty() && product.uses.back().sum == &instruction;
      if (twice || !agrees(instruction, *holder)) product.needed = true;
      product.uses.push_back({&instruction, operand, holder->negated});
    }
    return true;
  }

  std::vector<Product> products_;
  std::map<RegisterNumber, Holder> holders_;
};

/// The product's instruction now leaves its two factors in registers of their own, where nothing
/// can overwrite them before the sums.
void fuse(const Product& product, ptx::Function& function) {
  Operand factors{.kind = Operand::Kind::Vector};
  const Type& type = product.modifiers.type();
  for (int factor = 0; factor < 2; ++factor) {
    factors.items.push_back(
        {.kind = Operand::Kind::Register, .value = function.register_bits.size()});
    function.register_bits.push_back(type.bits * type.parts);
  }
  product.instruction->operands.front() = factors;
  product.instruction->modifiers.emplace(product.instruction->modifiers.begin(), factors_only);

  for (const Product::Use& use : product.uses) {
    Instruction& sum = *use.sum;
    const bool subtracts = sum.opcode == "sub";
    const auto prepend = [&](std::string_view word) {
      sum.modifiers.emplace(sum.modifiers.begin(), word);
    };
    if (subtracts && use.operand == 1) prepend(negated_addend);
    if (use.negated != (subtracts && use.operand == 2)) prepend(negated_product);
    prepend("rn");
    sum.opcode = "fma";
    sum.operands = {sum.operands[0], factors.items[0], factors.items[1],
                    sum.operands[3 - use.operand]};
  }
}

}  // namespace

void contract(ptx::Function& function) {
  std::ranges::for_each(function.body, multiply_by_reciprocal);
  const auto blocks = basic_blocks(function);
  const std::set<RegisterNumber> passed = passed_between(blocks);
  for (const auto block : blocks) {
    ProductFinder finder;
    for (Instruction& instruction : block) finder.visit(instruction);
    std::vector<Product> products = finder.finish(passed);
    std::ranges::sort(products, {}, [](const Product& one) {
      return std::tuple(one.uses.size() > 1, one.uses.front().sum, one.uses.front().operand);
    });
    for (const Product& product : products) {
      if (std::ranges::none_of(product.uses, [](auto& use) { return use.sum->opcode == "fma"; }))
        fuse(product, function);
    }
  }
}

}  // namespace gridlens::calculate
