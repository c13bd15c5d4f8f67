#pragma once

#include <string_view>

#include "core/base/result.h"
#include "core/math/checked.h"

namespace gridlens {

/// An operator or a function of two integers that a formula may use.
struct Operation {
  std::string_view name;
  int precedence;  ///< Higher binds tighter. Functions have 0.
  Result<Count> (*apply)(Count, Count);
};

inline constexpr int comparison_precedence = 7;
inline constexpr int prefix_precedence = 11;

/// Null if there is none of that name.
[[nodiscard]] const Operation* find_operation(std::string_view name);

}  // namespace gridlens
