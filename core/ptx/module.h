#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/result.h"
#include "core/math/dim3.h"

// PTX as it is written, with its names resolved. Nothing here knows what an instruction does.

namespace gridlens::ptx {

enum class StateSpace : std::uint8_t { Generic, Global, Shared, Local, Const, Param };

struct Operand {
  enum class Kind : std::uint8_t {
    Register,  ///< `value` is its number in the function.
    Integer,
    Float32,  ///< `value` holds the bits.
    Float64,  ///< Likewise. A decimal literal is one.
    Label,    ///< `value` is the number of the instruction that follows it.
    Symbol,   ///< A variable, a function or a special register, with `value` added.
    Sink,     ///< `_`
    Vector,   ///< `{a, b}`, `p|q` or `(a, b)`
    Address,  ///< `[base + value]`, with the base, if it has one, in `items`.
  };

  Kind kind = Kind::Sink;
  bool negated = false;  ///< `!p`
  std::uint64_t value = 0;
  std::string name;
  std::vector<Operand> items;

  friend bool operator==(const Operand&, const Operand&) = default;
};

/// A `.loc`: a line of a numbered file.
struct Location {
  int file = 0;
  int line = 0;

  friend auto operator<=>(const Location&, const Location&) = default;
};

struct Instruction {
  std::string opcode;                  ///< "ld"
  std::vector<std::string> modifiers;  ///< "shared::cta", "v4", "f32"
  std::optional<Operand> guard;
  std::vector<Operand> operands;
  int line = 0;  ///< Of the PTX text.
  /// Where it comes from, and then each place where that code was inlined.
  std::vector<Location> locations;

  [[nodiscard]] bool has(std::string_view modifier) const {
    return std::ranges::find(modifiers, modifier) != modifiers.end();
  }
  /// "ld.shared.v4.f32"
  [[nodiscard]] std::string name() const;
};

/// The address of a symbol in a variable's initial value.
struct Relocation {
  Count at = 0;
  std::string symbol;
  Count offset = 0;
  bool generic = false;
};

struct Variable {
  std::string name;  ///< Unique in its function.
  StateSpace space = StateSpace::Global;
  std::string type;  ///< "b8"
  Count bytes = 0;   ///< 0 for an array of no stated size.
  Count alignment = 1;
  bool pointer = false;  ///< A parameter that is marked `.ptr`.
  std::string initial;   ///< Its first bytes; the others are zero.
  std::vector<Relocation> relocations;
};

struct Function {
  std::string name;
  bool entry = false;
  bool defined = false;  ///< It has a body.
  int line = 0;
  std::vector<Variable> results;
  std::vector<Variable> parameters;
  std::vector<Variable> variables;
  std::vector<int> register_bits;  ///< Of each register that is used; 1 for a predicate.
  std::vector<Instruction> body;
  /// The labels of each `.branchtargets` list.
  std::map<std::string, std::vector<Operand>> jump_tables;
  std::optional<Dim3> required_block;  ///< `.reqntid`
  std::optional<Dim3> largest_block;   ///< `.maxntid`
  std::optional<Dim3> cluster;         ///< `.reqnctapercluster`
};

struct Module {
  std::string target;  ///< "sm_90"
  std::map<int, std::string> files;
  std::vector<Variable> variables;
  std::vector<Function> functions;

  /// Null if there is none.
  [[nodiscard]] const Function* find(std::string_view name) const;
};

/// An error names the line, as in "line 12: ...".
[[nodiscard]] Result<Module> parse(std::string_view text);

/// The width of "f32", "bf16x2" or "pred"; 0 for a word that is no type.
[[nodiscard]] int bits_of_type(std::string_view type);

}  // namespace gridlens::ptx
