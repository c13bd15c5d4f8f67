#include <string>

#include "core/calculate/modifiers.h"
#include "core/calculate/register_flow.h"

// `ptxas` fuses a product whose every use is an addition or a subtraction in its own basic block,
// directly or through `neg` and `mov`. It takes the sums in order, once for the products with one
// use and once for the others. Of two products in a sum it fuses the one with fewer uses, or else
// the first, and then the other one stays a product everywhere.

namespace gridlens::calculate {
namespace {

using ptx::Instruction;
using ptx::Operand;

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
void multiply_by_reciprocals(ptx::Function& function) {
  const auto constants = constants_in(function);
  for (Instruction& instruction : function.body) {
    if (instruction.opcode != "div" || !has_scalars(instruction, 3) ||
        !match(instruction, "approx|full ftz? f32")) {
      continue;
    }
    Operand divisor = instruction.operands.back();
    if (divisor.kind == Operand::Kind::Register && constants.contains(divisor.value))
      divisor = constants.at(divisor.value);
    if (divisor.kind != Operand::Kind::Float32) continue;
    divisor.value = encode(quotient({.significand = 1}, decode(divisor.value, f32)), f32);
    const Word size = f32.magnitude(divisor.value);
    if (size < f32.least_normal() || size > f32.largest()) continue;
    instruction.opcode = "mul";
    instruction.operands.back() = divisor;
    std::erase_if(instruction.modifiers, [](auto& word) { return is_among(word, "approx|full"); });
  }
}

/// Contracts one basic block.
class Contraction {
 public:
  explicit Contraction(ptx::Function& function) : function_(&function) {}

  void visit(Instruction& instruction) {
    const RegisterUse use = registers_of(instruction);
    const std::optional<Term> copy = copied_by(instruction);
    if (!copy && !add_sum(instruction)) {
      for (const RegisterNumber number : use.read) keep(number);
    }
    for (const RegisterNumber number : use.written) {
      if (instruction.guard) keep(number);
      terms_.erase(number);
    }
    if (copy) terms_[use.written.front()] = *copy;
    if (const auto modifiers = as_product(instruction)) {
      terms_[use.written.front()] = {products_.size()};
      products_.push_back({&instruction, *modifiers});
    }
  }

  void finish(const std::set<RegisterNumber>& passed) {
    for (const auto& [number, term] : terms_) {
      if (passed.contains(number)) keep(number);
    }
    for (const std::size_t most_uses : {std::size_t{1}, sums_.size()}) {
      for (const Sum& sum : sums_) {
        if (sum.instruction->opcode != "fma") consider(sum, most_uses);
      }
    }
    for (const Product& product : products_) {
      if (!product.factors.empty()) give_factors(product);
    }
  }

 private:
  struct Product {
    Instruction* instruction = nullptr;
    Modifiers modifiers;
    std::size_t uses = 0;
    bool kept = false;  ///< Something takes its rounded value.
    /// Once it is fused: registers of their own, which nothing overwrites before the sums.
    std::vector<Operand> factors;
  };

  /// A product as a register holds it.
  struct Term {
    std::size_t product = 0;
    bool negated = false;
  };

  struct Sum {
    Instruction* instruction = nullptr;
    std::array<std::optional<Term>, 2> terms;
  };

  void keep(RegisterNumber number) {
    if (const auto found = terms_.find(number); found != terms_.end())
      products_[found->second.product].kept = true;
  }

  [[nodiscard]] std::optional<Term> term_in(const Operand& operand) const {
    const auto found = terms_.find(operand.value);
    if (operand.kind != Operand::Kind::Register || found == terms_.end()) return std::nullopt;
    return found->second;
  }

  /// Whether the instruction has the product's type, no rounding and no `.ftz` of its own.
  [[nodiscard]] bool agrees(const Instruction& instruction, Term term) const {
    const Modifiers product = products_[term.product].modifiers;
    const std::string ftz = instruction.opcode == "neg" ? "ftz? " : "ftz ";
    return match(instruction,
                 (product.has(Flag::Ftz) ? ftz : "") + "sat? " + std::string(product.type().name))
        .has_value();
  }

  [[nodiscard]] std::optional<Term> copied_by(const Instruction& instruction) const {
    if (instruction.guard || !has_scalars(instruction, 2)) return std::nullopt;
    const std::optional<Term> term = term_in(instruction.operands.back());
    if (!term || instruction.opcode == "mov") return term;
    if (instruction.opcode != "neg" || !agrees(instruction, *term)) return std::nullopt;
    return Term{term->product, !term->negated};
  }

  /// False unless the instruction is an addition or a subtraction.
  bool add_sum(Instruction& instruction) {
    if (!is_among(instruction.opcode, "add|sub") || !has_scalars(instruction, 3)) return false;
    const std::optional<Term> left = term_in(instruction.operands[1]);
    const std::optional<Term> right = term_in(instruction.operands[2]);
    const bool twice = left && right && left->product == right->product;
    for (const std::optional<Term>& term : {left, right}) {
      if (!term) continue;
      ++products_[term->product].uses;
      if (twice || !agrees(instruction, *term)) products_[term->product].kept = true;
    }
    sums_.push_back({&instruction, {left, right}});
    return true;
  }

  void consider(const Sum& sum, std::size_t most_uses) {
    const auto uses_of = [&](const std::optional<Term>& term) {
      return term && !products_[term->product].kept ? products_[term->product].uses : most_uses + 1;
    };
    const bool second = uses_of(sum.terms[1]) < uses_of(sum.terms[0]);
    const std::optional<Term> chosen = sum.terms.at(second ? 1 : 0);
    const std::optional<Term> other = sum.terms.at(second ? 0 : 1);
    if (!chosen || uses_of(chosen) > most_uses) return;
    if (other) products_[other->product].kept = true;
    fuse(*sum.instruction, *chosen, second);
  }

  void fuse(Instruction& sum, Term term, bool second) {
    Product& product = products_[term.product];
    while (product.factors.size() < 2) {
      product.factors.push_back(
          {.kind = Operand::Kind::Register, .value = function_->register_bits.size()});
      const Type& type = product.modifiers.type();
      function_->register_bits.push_back(type.bits * type.parts);
    }
    const auto prepend = [&](std::string_view word) {
      sum.modifiers.emplace(sum.modifiers.begin(), word);
    };
    const bool subtracts = sum.opcode == "sub";
    if (subtracts && !second) prepend(negated_addend);
    if (term.negated != (subtracts && second)) prepend(negated_product);
    prepend("rn");
    sum.opcode = "fma";
    sum.operands = {sum.operands[0], product.factors[0], product.factors[1],
                    sum.operands[second ? 1 : 2]};
  }

  /// The product itself stays, for any sum that was not fused.
  static void give_factors(const Product& product) {
    Instruction& instruction = *product.instruction;
    instruction.modifiers.emplace(instruction.modifiers.begin(), with_factors);
    instruction.operands[0] = {
        .kind = Operand::Kind::Vector,
        .items = {instruction.operands[0], product.factors[0], product.factors[1]}};
  }

  ptx::Function* function_;
  std::vector<Product> products_;
  std::vector<Sum> sums_;
  std::map<RegisterNumber, Term> terms_;
};

}  // namespace

void contract(ptx::Function& function) {
  multiply_by_reciprocals(function);
  const std::vector<BasicBlock> blocks = basic_blocks(function);
  const std::set<RegisterNumber> passed = passed_between(blocks);
  for (const BasicBlock block : blocks) {
    Contraction contraction(function);
    for (Instruction& instruction : block) contraction.visit(instruction);
    contraction.finish(passed);
  }
}

}  // namespace gridlens::calculate
