#pragma once

#include <initializer_list>

#include "core/machine/symbols.h"

namespace gridlens::machine {

/// Thrown while decoding an instruction that we cannot run exactly.
struct Unsupported : std::exception {};

inline void require(bool supported) {
  if (!supported) throw Unsupported();
}

/// The modifiers of an instruction that nothing has understood yet. Any that are left at the end
/// make it unsupported.
class Modifiers {
 public:
  using Words = std::initializer_list<std::string_view>;

  Modifiers() = default;
  explicit Modifiers(const ptx::Instruction& instruction)
      : left_(instruction.modifiers.begin(), instruction.modifiers.end()) {}

  bool take(std::string_view word) { return std::erase(left_, word) > 0; }
  /// The position of the first of the words that is there.
  std::optional<unsigned> take_one(Words words);
  unsigned need_one(Words words);
  void ignore(Words words);
  void ignore_cache_hints();
  std::string_view need_type();
  /// Generic if none is named.
  StateSpace take_space();
  void take_all() { left_.clear(); }
  [[nodiscard]] bool empty() const { return left_.empty(); }

 private:
  std::vector<std::string_view> left_;
};

/// Turns the instructions of one function into ops.
class Decoder {
 public:
  Decoder(Program& program, Symbols& symbols, std::shared_ptr<const ptx::Function> decoded);

  /// Gives the ops for one instruction; the last is the main one. Its `targets` count instructions.
  [[nodiscard]] std::vector<Op> decode(const ptx::Instruction& next);
  /// With the frame that the instructions so far need.
  [[nodiscard]] const Routine& routine() const { return routine_; }

  // What follows is for the families of instructions. All of it may throw `Unsupported`.

  [[nodiscard]] Op& op() { return op_; }
  [[nodiscard]] Modifiers& modifiers() { return modifiers_; }
  [[nodiscard]] Symbols& symbols() { return symbols_; }
  [[nodiscard]] const ptx::Function& function() const { return *routine_.function; }
  [[nodiscard]] const ptx::Instruction& instruction() const { return *op_.instruction; }
  [[nodiscard]] std::size_t operand_count() const { return instruction().operands.size(); }
  void need_operands(std::size_t least, std::size_t most) const;
  [[nodiscard]] const ptx::Operand& operand(std::size_t index) const;

  /// Each adds the operand, or each item of a vector, and says how many that made.
  std::size_t add_results(std::size_t index);
  std::size_t add_sources(std::size_t index);
  void add_source(std::size_t index) { require(add_sources(index) == 1); }
  void add_place(std::size_t index, StateSpace space);
  /// The op runs `finish` once all live lanes of the warp have come to it.
  void need_whole_warp(void (*finish)(Step&));

  [[nodiscard]] Ref constant(Word value);
  [[nodiscard]] Ref source(const ptx::Operand& operand);
  /// Runs `execute` before the main op, and gives the register that it fills.
  Ref prepare(void (*execute)(Step&), Word mode, std::vector<Ref> sources = {});
  /// Where a variable of the frame lies.
  [[nodiscard]] std::optional<LocalRange> local(const std::string& name) const;
  /// Kernels keep their parameters in constant memory, and functions in their frame.
  [[nodiscard]] StateSpace resolved(StateSpace space) const;

 private:
  LocalRange add_local(const ptx::Variable& variable);
  static Ref result(const ptx::Operand& operand);
  Ref symbol_value(const ptx::Operand& operand);

  Program& program_;
  Symbols& symbols_;
  Routine routine_;
  std::map<std::string, LocalRange> locals_;
  std::map<Word, Ref> constants_;
  Op op_;
  Modifiers modifiers_;
  std::vector<Op> preparations_;
};

/// How one opcode is decoded.
struct Opcode {
  std::string_view name;
  void (*decode)(Decoder&);
};

// Each family of instructions lists its opcodes. An opcode in none of them is a calculation.
[[nodiscard]] std::span<const Opcode> control_opcodes();
[[nodiscard]] std::span<const Opcode> load_store_opcodes();
[[nodiscard]] std::span<const Opcode> async_copy_opcodes();
[[nodiscard]] std::span<const Opcode> matrix_opcodes();
[[nodiscard]] std::span<const Opcode> barrier_opcodes();
[[nodiscard]] std::span<const Opcode> mbarrier_opcodes();
[[nodiscard]] std::span<const Opcode> warp_opcodes();
[[nodiscard]] std::span<const Opcode> register_opcodes();
void decode_calculation(Decoder& decoder);

/// The register that holds a special one such as `%tid.x`.
[[nodiscard]] Ref special_register(Decoder& decoder, const std::string& name);

/// The body of a function that the CUDA runtime supplies, such as `vprintf`.
[[nodiscard]] std::optional<Op> system_call(const ptx::Function& function, Symbols& symbols);

// Ops that the decoder itself needs.
void copy_registers(Step& step);
void add_mode(Step& step);
void negate_predicate(Step& step);
void jump(Step& step);
void leave_function(Step& step);
void refuse_instruction(Step& step);

}  // namespace gridlens::machine
