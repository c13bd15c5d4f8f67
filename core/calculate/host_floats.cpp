#include <bit>
#include <cfenv>
#include <cmath>

#include "core/calculate/rule.h"

// The commonest f32 instructions on the host's own floating-point unit. Each is one IEEE operation,
// so the compiler has nothing to contract.

namespace gridlens::calculate {
namespace {

float as_float(Word bits) { return std::bit_cast<float>(static_cast<std::uint32_t>(bits)); }

float signed_by(Modifiers m, Flag negation, Word bits) {
  return as_float(bits ^ m.bit(negation) << 31);
}

Word gpu_bits(float value) {
  return std::isnan(value) ? static_cast<std::uint32_t>(f32.nan())
                           : std::bit_cast<std::uint32_t>(value);
}

Word host_add(Modifiers m, Word a, Word b) {
  return gpu_bits(as_float(a) + signed_by(m, Flag::Subtract, b));
}

Word host_multiply(Modifiers /*m*/, Word a, Word b) { return gpu_bits(as_float(a) * as_float(b)); }
Word host_divide(Modifiers /*m*/, Word a, Word b) { return gpu_bits(as_float(a) / as_float(b)); }
Word host_root(Modifiers /*m*/, Word a) { return gpu_bits(std::sqrt(as_float(a))); }

Word host_fma(Modifiers m, Word a, Word b, Word c) {
  return gpu_bits(std::fma(signed_by(m, Flag::NegateProduct, a), as_float(b),
                           signed_by(m, Flag::NegateAddend, c)));
}

Word host_from_s32(Modifiers /*m*/, Word a) {
  return gpu_bits(static_cast<float>(static_cast<std::int32_t>(a)));
}

/// A library may have changed this thread's rounding, or made it flush subnormal numbers.
bool host_has_defaults() {
#ifdef __x86_64__
  constexpr unsigned status_flags = 0x3f;
  constexpr unsigned default_controls = 0x1f80;
  return (__builtin_ia32_stmxcsr() & ~status_flags) == default_controls;
#else
  return false;
#endif
}

[[gnu::noinline]] void run_with_defaults(Calculator run, Mode mode, const Lanes* const* sources,
                                         Lanes* const* results) {
  std::fenv_t saved;
  std::fegetenv(&saved);
  std::fesetenv(FE_DFL_ENV);
  run(mode, sources, results);
  std::fesetenv(&saved);
}

template <Calculator Run>
void with_defaults(Mode mode, const Lanes* const* sources, Lanes* const* results) {
  if (host_has_defaults())
    Run(mode, sources, results);
  else
    run_with_defaults(Run, mode, sources, results);
}

template <auto Operation, class Over = OverLanes<Operation>>
constexpr Loop on_host{Over::sources, Over::results, &with_defaults<&Over::run_inlined>,
                       &with_defaults<&Over::run_with_avx2>};

}  // namespace

std::span<const Rule> host_float_rules() {
  static constexpr auto rules = std::to_array<Rule>({
      {"add|sub", "rn? f32", on_host<host_add>},
      {"mul", "rn? f32", on_host<host_multiply>},
      {"fma|mad", "rn -ab? -c? f32", on_host<host_fma>},
      {"div", "rn f32", on_host<host_divide>},
      {"sqrt", "rn f32", on_host<host_root>},
      {"cvt", "rn f32 s32", on_host<host_from_s32>},
  });
  return rules;
}

}  // namespace gridlens::calculate
