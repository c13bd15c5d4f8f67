#pragma once

#include <array>
#include <bit>
#include <functional>
#include <span>

#include "core/base/json.h"
#include "core/trace/job.h"

namespace gridlens {

/// A kernel argument in the worker's terms, passed by value.
[[nodiscard]] Json bytes_argument(std::string_view bytes);

template <class T>
[[nodiscard]] Json value_argument(const T& value) {
  const auto bytes = std::bit_cast<std::array<char, sizeof value>>(value);
  return bytes_argument({bytes.data(), bytes.size()});
}

[[nodiscard]] Json pointer_argument(const std::string& buffer);

/// `name_of` says what a buffer is called on the device.
[[nodiscard]] Json kernel_arguments(std::span<const TraceArgument> arguments,
                                    const std::function<std::string(std::size_t)>& name_of);

}  // namespace gridlens
