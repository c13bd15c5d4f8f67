#pragma once

#include "core/calculate/soft_float.h"

// The GPU's special function unit, bit for bit. Each function takes and gives the bits of an f32.
// All but `tanh` take a subnormal number for zero, and give zero in place of one.

namespace gridlens::calculate::special {

[[nodiscard]] Word reciprocal(Word x);
[[nodiscard]] Word root(Word x);
[[nodiscard]] Word reciprocal_root(Word x);
[[nodiscard]] Word log2(Word x);
[[nodiscard]] Word exp2(Word x);
/// The angle is in turns.
[[nodiscard]] Word sine(Word x);
[[nodiscard]] Word cosine(Word x);
[[nodiscard]] Word tanh(Word x);

}  // namespace gridlens::calculate::special
