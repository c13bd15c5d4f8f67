#pragma once

#include <array>
#include <memory>

#include "core/machine/addresses.h"
#include "core/trace/trace.h"

// A kernel and all that it calls, decoded once for one launch.

namespace gridlens::machine {

struct Step;

/// A register of the function's frame or, if negative, `~index` of one of the program's constants.
using Ref = std::int32_t;
/// A place in the program's ops.
using Pc = std::uint32_t;

inline constexpr Ref frame_pointer = 0;  ///< Holds the local address of the function's variables.
inline constexpr Ref sink_register = 1;
inline constexpr Ref carry_flag = 2;
inline constexpr Ref first_named_register = 3;
inline constexpr Count frame_alignment = 16;
inline constexpr int pc_bits = 19;

/// An operand in brackets.
struct Place {
  Ref base = 0;
  Word offset = 0;
  Word window = 0;  ///< If not 0, the sum has 32 bits and lies in this window.

  [[nodiscard]] Word address(Word base_value) const {
    return window + ((base_value + offset) & (window == 0 ? ~Word{0} : window_mask));
  }
};

enum class Action : std::uint8_t { Read, Write, Update };

struct MemoryUse {
  Action action = Action::Read;
  Flow in_global = Flow::GlobalLoad;
  Flow in_shared = Flow::SharedLoad;
  unsigned item_bytes = 0;
  unsigned items = 1;
  bool sign_extends = false;
  /// Atomic, volatile or with a stated ordering. Two such accesses never race.
  bool strong = false;
  bool is_volatile = false;
  bool releases = false;
  bool block_scope = false;
  /// It only seeds a loop around an atomic on the same address, so a stale value does no harm.
  bool seeds_atomic = false;
  bool only_compared = false;    ///< What it reads decides a branch, and nothing more.
  bool writes_constant = false;  ///< Every thread of the launch that runs it writes the same.
  std::array<calculate::Combiner, 2> combiners{};  ///< For global and for shared memory.
};

/// Bytes of a frame's local memory.
struct LocalRange {
  Count offset = 0;
  Count bytes = 0;
};

struct Signature {
  std::vector<LocalRange> parameters;
  std::vector<LocalRange> results;
};

struct Op {
  /// What it does with a value that came from unwritten memory.
  enum class Role : std::uint8_t { Uses, Computes, Selects, Forwards };

  void (*execute)(Step&) = nullptr;
  /// For one that waits for other lanes or warps: runs when they have come.
  void (*finish)(Step&) = nullptr;
  std::vector<Ref> results;
  std::vector<Ref> sources;
  calculate::Calculation calculation;
  Ref guard = 0;
  bool guarded = false;
  bool guard_negated = false;
  /// It may hold its lanes up, so those whose guard is false go on without them.
  bool parts_lanes = false;
  bool ends_path = false;  ///< Unless it is guarded, the next op does not follow it.
  bool counted = true;     ///< It stands for an instruction of the PTX.
  Role role = Role::Uses;
  Word mode = 0;

  std::vector<Pc> targets;
  std::vector<Place> places;
  MemoryUse memory;
  std::shared_ptr<const Signature> call;
  std::shared_ptr<const calculate::FragmentLayout> fragment;

  const ptx::Instruction* instruction = nullptr;
  SourceLine source;

  [[nodiscard]] bool may_go_on() const { return !ends_path || guarded; }
};

struct Routine {
  std::shared_ptr<const ptx::Function> function;  ///< As `ptxas` would contract it.
  Pc entry = 0;
  std::size_t registers = 0;
  Count local_bytes = 0;
  Signature signature;
};

struct Array {
  std::string name;
  StateSpace space = StateSpace::Global;
  Word base = 0;  ///< A generic address.
  Count bytes = 0;
  SharedContents initial;  ///< Null for shared memory.
  ElementType type;
  Axes lengths;
  /// In the trace's arrays. None for those that the compiler made, such as `printf`'s formats.
  std::optional<std::size_t> number;
};

struct Program {
  std::vector<Op> ops;
  std::vector<Routine> routines;  ///< The kernel first.
  std::vector<Lanes> constants;
  std::vector<Array> arrays;  ///< The job's buffers first.
  /// For each state space, the array in each slot after the first.
  std::array<std::vector<std::size_t>, 6> slots;
  Count static_shared = 0;

  /// The one in whose slot a generic address lies; null if there is none.
  [[nodiscard]] const Array* array_at(Word generic) const {
    const StateSpace space = space_at(generic);
    const auto& in_space = slots[static_cast<std::size_t>(space)];
    const Word slot = ((generic - window_of(space)) >> slot_bits(space)) - 1;
    return slot < in_space.size() ? &arrays[in_space[slot]] : nullptr;
  }
  [[nodiscard]] std::size_t index_of(const Array& array) const { return &array - arrays.data(); }
  [[nodiscard]] Pc pc_of(const Op& op) const { return static_cast<Pc>(&op - ops.data()); }
};

/// An instruction that we cannot run is no error here; it becomes a fault if it is reached.
[[nodiscard]] Result<Program> decode(const TraceJob& job);

}  // namespace gridlens::machine
