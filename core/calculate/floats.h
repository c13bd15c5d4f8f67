#pragma once

#include "core/calculate/modifiers.h"

// Float operations on one value of the modifiers' first type.

namespace gridlens::calculate {

/// A source, after `.ftz`.
[[nodiscard]] Real float_source(Modifiers m, Word bits);
/// Rounds a result, and applies `.ftz`, `.sat`, `.relu` and `.satfinite`.
[[nodiscard]] Word float_result(Modifiers m, const Real& value);

/// Also subtracts.
[[nodiscard]] Word float_add(Modifiers m, Word a, Word b);
[[nodiscard]] Word float_multiply(Modifiers m, Word a, Word b);
[[nodiscard]] Word float_fma(Modifiers m, Word a, Word b, Word c);
/// `min` or `max`.
[[nodiscard]] Word float_extreme(Modifiers m, Word a, Word b);

}  // namespace gridlens::calculate
