#include <string>

#include "core/calculate/floats.h"
#include "core/calculate/rule.h"

namespace gridlens::calculate {
namespace {

using AtomicStep = Word (*)(Modifiers, Word old, Word b, Word c);

Word atomic_add(Modifiers /*m*/, Word old, Word b, Word /*c*/) { return old + b; }
Word atomic_and(Modifiers /*m*/, Word old, Word b, Word /*c*/) { return old & b; }
Word atomic_or(Modifiers /*m*/, Word old, Word b, Word /*c*/) { return old | b; }
Word atomic_xor(Modifiers /*m*/, Word old, Word b, Word /*c*/) { return old ^ b; }
Word atomic_exchange(Modifiers /*m*/, Word /*old*/, Word b, Word /*c*/) { return b; }
Word atomic_swap_if(Modifiers /*m*/, Word old, Word b, Word c) { return old == b ? c : old; }
Word atomic_up(Modifiers /*m*/, Word old, Word b, Word /*c*/) { return old >= b ? 0 : old + 1; }

Word atomic_down(Modifiers /*m*/, Word old, Word b, Word /*c*/) {
  return old == 0 || old > b ? b : old - 1;
}

Word atomic_extreme(Modifiers m, Word old, Word b, Word /*c*/) {
  if (m.type().is_float()) return float_extreme(m, old, b);
  return (m.type().rank(old) < m.type().rank(b)) == m.has(Flag::Max) ? b : old;
}

Word atomic_float_add(Modifiers m, Word old, Word b, Word /*c*/) { return float_add(m, old, b); }

/// In shared memory it is a loop around an addition whose second source is the old value.
Word atomic_shared_f64_add(Modifiers m, Word old, Word b, Word /*c*/) {
  return float_add(m, b, old);
}

/// The adder in the L2 cache passes a signalling NaN on as it is.
Word atomic_global_f64_add(Modifiers m, Word old, Word b, Word /*c*/) {
  if (f64.is_nan(b)) return b;
  return f64.is_nan(old) ? old : float_add(m, old, b);
}

template <AtomicStep Step, std::size_t TypeNumber, Mode Flags>
Word combine(Word old, Word b, Word c) {
  const Modifiers m{Mode{TypeNumber} << Modifiers::types_at | Flags};
  return OverParts<Step>::run(m, old, b, c);
}

template <AtomicStep Step, std::size_t TypeNumber, Mode Flags = 0>
constexpr Combiner combiner = &combine<Step, TypeNumber, Flags>;

struct AtomicRule {
  std::string_view pattern;
  Combiner global = nullptr;
  Combiner shared = global;
};

constexpr Mode largest = Modifiers::of(Flag::Max);

constexpr auto atomic_rules = std::to_array<AtomicRule>({
    {"add INT32", combiner<atomic_add, type_number("u32")>},
    {"add INT64", combiner<atomic_add, type_number("u64")>},
    {"and b32", combiner<atomic_and, type_number("b32")>},
    {"and b64", combiner<atomic_and, type_number("b64")>},
    {"or b32", combiner<atomic_or, type_number("b32")>},
    {"or b64", combiner<atomic_or, type_number("b64")>},
    {"xor b32", combiner<atomic_xor, type_number("b32")>},
    {"xor b64", combiner<atomic_xor, type_number("b64")>},
    {"exch b32", combiner<atomic_exchange, type_number("b32")>},
    {"exch b64", combiner<atomic_exchange, type_number("b64")>},
    {"cas b16", combiner<atomic_swap_if, type_number("b16")>},
    {"cas b32", combiner<atomic_swap_if, type_number("b32")>},
    {"cas b64", combiner<atomic_swap_if, type_number("b64")>},
    {"inc u32", combiner<atomic_up, type_number("u32")>},
    {"dec u32", combiner<atomic_down, type_number("u32")>},
    {"min s32", combiner<atomic_extreme, type_number("s32")>},
    {"min u32", combiner<atomic_extreme, type_number("u32")>},
    {"min s64", combiner<atomic_extreme, type_number("s64")>},
    {"min u64", combiner<atomic_extreme, type_number("u64")>},
    {"max s32", combiner<atomic_extreme, type_number("s32"), largest>},
    {"max u32", combiner<atomic_extreme, type_number("u32"), largest>},
    {"max s64", combiner<atomic_extreme, type_number("s64"), largest>},
    {"max u64", combiner<atomic_extreme, type_number("u64"), largest>},
    {"add f32", combiner<atomic_float_add, type_number("f32"), Modifiers::of(Flag::Ftz)>,
     combiner<atomic_float_add, type_number("f32")>},
    {"add f64", combiner<atomic_global_f64_add, type_number("f64")>,
     combiner<atomic_shared_f64_add, type_number("f64")>},
    {"add noftz f16", combiner<atomic_float_add, type_number("f16")>},
    {"add noftz f16x2", combiner<atomic_float_add, type_number("f16x2")>},
    {"add noftz bf16", combiner<atomic_float_add, type_number("bf16")>},
    {"add noftz bf16x2", combiner<atomic_float_add, type_number("bf16x2")>},
    {"min noftz f16", combiner<atomic_extreme, type_number("f16")>},
    {"min noftz f16x2", combiner<atomic_extreme, type_number("f16x2")>},
    {"min noftz bf16", combiner<atomic_extreme, type_number("bf16")>},
    {"min noftz bf16x2", combiner<atomic_extreme, type_number("bf16x2")>},
    {"max noftz f16", combiner<atomic_extreme, type_number("f16"), largest>},
    {"max noftz f16x2", combiner<atomic_extreme, type_number("f16x2"), largest>},
    {"max noftz bf16", combiner<atomic_extreme, type_number("bf16"), largest>},
    {"max noftz bf16x2", combiner<atomic_extreme, type_number("bf16x2"), largest>},
});

}  // namespace

Combiner find_combiner(const ptx::Instruction& instruction, bool in_shared) {
  const std::string no_bearing_on_value =
      "relaxed|acquire|release|acq_rel? cta|cluster|gpu|sys? "
      "global|shared|shared::cta|shared::cluster? L2::cache_hint? v2|v4|v8? ";
  for (const AtomicRule& rule : atomic_rules) {
    if (match(instruction, no_bearing_on_value + std::string(rule.pattern)))
      return in_shared ? rule.shared : rule.global;
  }
  return nullptr;
}

}  // namespace gridlens::calculate
