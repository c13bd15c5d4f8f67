#pragma once

#include <span>
#include <string_view>

#include "core/base/result.h"
#include "core/math/checked.h"

namespace gridlens {

struct ElementType {
  std::string_view name;
  Count bytes;
  std::string_view scalar;   ///< The CUDA C++ type of one component.
  Count components;          ///< 1 but for vector and complex types.
  double tolerance;          ///< Relative error allowed in a computed result; 0 for integers.
  std::string_view aliases;  ///< Separated by commas.
};

[[nodiscard]] std::span<const ElementType> element_types();

/// The header that declares its scalar; empty for a type of the language itself.
[[nodiscard]] std::string_view cuda_header(const ElementType& type);

/// Takes the spellings of CUDA, NumPy, PyTorch, Triton and XLA, in any letter case.
[[nodiscard]] Result<ElementType> find_element_type(std::string_view spelling);

}  // namespace gridlens
