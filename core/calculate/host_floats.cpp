#include <algorithm>
#include <bit>
#include <cfenv>
#include <cmath>

#include "core/calculate/floats.h"
#include "core/calculate/rule.h"

// The commonest float instructions on the host's own floating-point unit. No product
// goes straight into a sum, so the compiler has nothing to contract.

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

Word flushed_by(Modifiers m, Word a) { return m.has(Flag::Ftz) ? f32.flushed(a) : a; }
Word host_negate(Modifiers m, Word a) { return gpu_bits(-as_float(flushed_by(m, a))); }
Word host_absolute(Modifiers m, Word a) { return gpu_bits(std::abs(as_float(flushed_by(m, a)))); }

Word host_extreme(Modifiers m, Word a, Word b) {
  const float x = as_float(flushed_by(m, a));
  const float y = as_float(flushed_by(m, b));
  // -0 ranks below +0.
  const bool less = x < y || (x == y && std::signbit(x));
  return gpu_bits(std::isnan(y) || (!std::isnan(x) && less != m.has(Flag::Max)) ? x : y);
}

Word host_saturate(Modifiers /*m*/, Word a) {
  return as_float(a) > 0 ? gpu_bits(std::min(as_float(a), 1.0F)) : 0;
}

Word host_to_s32(Modifiers /*m*/, Word a) {
  if (f32.is_nan(a)) return 0;
  return static_cast<Signed>(std::clamp<double>(as_float(a), -0x1p31, 0x1p31 - 1));
}

/// Drops low bits, rounding to the nearest and a tie to even.
Word rounded_off(Word bits, int dropped) {
  return (bits + low_bits(dropped - 1) + (bits >> dropped & 1)) >> dropped;
}

Word host_to_bf16(Modifiers /*m*/, Word a) {
  return f32.is_nan(a) ? bf16.nan() : rounded_off(as_u32(a), 16);
}

constexpr int f16_shift = f32.fraction_bits - f16.fraction_bits;
constexpr Word f16_rebias = f32.one() - (f16.one() << f16_shift);

Word host_from_f16(Modifiers /*m*/, Word a) {
  const Word size = f16.magnitude(a);
  const Word sign = (a & f16.sign()) << 16;
  if (size >= f16.infinity()) return f16.is_nan(a) ? f32.nan() : sign | f32.infinity();
  return sign | (size < f16.least_normal() ? gpu_bits(static_cast<float>(size) * 0x1p-24F)
                                           : (size << f16_shift) + f16_rebias);
}

Word host_to_f16(Modifiers /*m*/, Word a) {
  if (f32.is_nan(a)) return f16.nan();
  const Word size = f32.magnitude(a);
  const Word sign = a >> 16 & f16.sign();
  // The last place of 0.5 as an f32 is the spacing of the subnormal f16 numbers.
  if (as_float(size) < 0x1p-14F) return sign | (gpu_bits(as_float(size) + 0.5F) - gpu_bits(0.5F));
  return sign | std::min(rounded_off(size - f16_rebias, f16_shift), f16.infinity());
}

/// An f32 has over twice the bits of an f16, so rounding a sum or a product twice does no harm.
template <auto Host>
Word host_half(Modifiers m, Word a, Word b) {
  return host_to_f16(m, Host(m, host_from_f16(m, a), host_from_f16(m, b)));
}

/// `.ftz` needs the exact result only where the rounded one is the least normal number.
template <auto Host, auto Soft, class... Sources>
Word host_flushed(Modifiers m, Sources... sources) {
  const Word result = Host(m, f32.flushed(sources)...);
  return f32.magnitude(result) == f32.least_normal() ? Soft(m, sources...) : f32.flushed(result);
}

double as_double(Word bits) { return std::bit_cast<double>(bits); }

double double_add(Modifiers m, Word a, Word b) {
  return as_double(a) + as_double(b ^ m.bit(Flag::Subtract) << 63);
}

double double_multiply(Modifiers /*m*/, Word a, Word b) { return as_double(a) * as_double(b); }

double double_fma(Modifiers m, Word a, Word b, Word c) {
  return std::fma(as_double(a ^ m.bit(Flag::NegateProduct) << 63), as_double(b),
                  as_double(c ^ m.bit(Flag::NegateAddend) << 63));
}

/// The host has its own way to choose among NaNs.
template <auto Host, auto Soft, class... Sources>
Word host_double(Modifiers m, Sources... sources) {
  const double result = Host(m, sources...);
  return std::isnan(result) ? Soft(m, sources...) : std::bit_cast<Word>(result);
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
      {"mul", "-factors f32", on_host<and_factors<host_multiply>>},
      {"fma|mad", "rn -ab? -c? f32", on_host<host_fma>},
      {"add|sub", "rn? ftz f32", on_host<host_flushed<host_add, float_add, Word, Word>>},
      {"mul", "rn? ftz f32", on_host<host_flushed<host_multiply, float_multiply, Word, Word>>},
      {"fma|mad", "rn ftz -ab? -c? f32",
       on_host<host_flushed<host_fma, float_fma, Word, Word, Word>>},
      {"add|sub", "rn? f64", on_host<host_double<double_add, float_add, Word, Word>>},
      {"mul", "rn? f64", on_host<host_double<double_multiply, float_multiply, Word, Word>>},
      {"fma|mad", "rn -ab? -c? f64", on_host<host_double<double_fma, float_fma, Word, Word, Word>>},
      {"div", "rn f32", on_host<host_divide>},
      {"sqrt", "rn f32", on_host<host_root>},
      {"neg", "ftz? f32", on_host<host_negate>},
      {"abs", "ftz? f32", on_host<host_absolute>},
      {"min|max", "ftz? f32", on_host<host_extreme>},
      {"add|sub", "rn? HALF", on_host<OverParts<host_half<host_add>>::run>},
      {"mul", "rn? HALF", on_host<OverParts<host_half<host_multiply>>::run>},
      {"cvt", "rn f32 s32", on_host<host_from_s32>},
      {"cvt", "rzi ftz? s32 f32", on_host<host_to_s32>},
      {"cvt", "sat f32 f32", on_host<host_saturate>},
      {"cvt", "f32 f16", on_host<host_from_f16>},
      {"cvt", "rn f16 f32", on_host<host_to_f16>},
      {"cvt", "rn bf16 f32", on_host<host_to_bf16>},
  });
  return rules;
}

}  // namespace gridlens::calculate
