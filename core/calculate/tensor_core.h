#pragma once

#include <span>

#include "core/calculate/soft_float.h"

namespace gridlens::calculate {

/// One step of Hopper's tensor core: `addend` plus the products of `a` and `b`, which are as
/// `decode` gives them in the format `factors`. The addend and the result are in the format `sums`.
[[nodiscard]] Word fused_dot_product(std::span<const Real> a, std::span<const Real> b,
                                     Format factors, Word addend, Format sums);

}  // namespace gridlens::calculate
