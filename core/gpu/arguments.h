#pragma once

#include <string>
#include <vector>

#include "core/base/json.h"
#include "core/plan/plan.h"

namespace gridlens {

/// A kernel argument that is passed by value.
[[nodiscard]] Json bytes_argument(const void* bytes, std::size_t size);

template <class T>
[[nodiscard]] Json value_argument(const T& value) {
  return bytes_argument(&value, sizeof value);
}

/// The name that the reference kernel's copy of a written buffer has on the device.
[[nodiscard]] std::string expected_name(const std::string& buffer);

/// Evaluates a launch's arguments for the worker. Each is a buffer's name, `layout(NAME)` for its
/// lengths and strides, or `TYPE=FORMULA` for a scalar.
[[nodiscard]] Result<Json> kernel_arguments(const Plan& plan, bool for_reference);

}  // namespace gridlens
