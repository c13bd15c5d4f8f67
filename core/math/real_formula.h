#pragma once

#include <string_view>

#include "core/math/expression.h"

namespace gridlens {

/// The value of a float as people write it: `2.5`, `1e-5f`, `-inf`, `1 / sqrt(D)`. A division does
/// not round. Any formula over whole numbers is one too.
[[nodiscard]] Result<double> evaluate_real(std::string_view text, const Names& names = {});

}  // namespace gridlens
