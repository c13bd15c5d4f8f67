#include "core/gpu/arguments.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/gpu/protocol.h"

namespace gridlens {
namespace {

/// As `Layout` in `resources/kernels/tensor.cuh`: the last axis is at the end of each array.
struct DeviceLayout {
  std::array<Count, max_rank> lengths{};
  std::array<Count, max_rank> strides{};
};

DeviceLayout device_layout(const Tensor& tensor) {
  DeviceLayout layout;
  layout.lengths.fill(1);
  std::ranges::copy_backward(tensor.lengths(), layout.lengths.end());
  std::ranges::copy_backward(tensor.strides(), layout.strides.end());
  return layout;
}

Result<Json> scalar_argument(std::string_view text, const Names& names) {
  const std::size_t equals = text.find('=');
  ASSIGN_OR_RETURN(const ElementType type, find_element_type(text.substr(0, equals)));
  ASSIGN_OR_RETURN(const Count value, evaluate(text.substr(equals + 1), names));
  if (type.name == "f32") return value_argument(static_cast<float>(value));
  if (type.name == "f64") return value_argument(real(value));
  if (type.tolerance > 0 || type.components > 1)
    return bad_input(fmt::format("A scalar argument cannot be of type {}.", type.name));
  return bytes_argument(&value, static_cast<std::size_t>(type.bytes));
}

Result<Json> read_argument(std::string_view text, const Plan& plan, bool for_reference) {
  if (text.find('=') != std::string_view::npos) return scalar_argument(text, plan.names);
  for (const PlannedBuffer& buffer : plan.buffers) {
    if (text == "layout(" + buffer.name + ")") return value_argument(device_layout(buffer.tensor));
    if (text != buffer.name) continue;
    return Json{
        {"buffer", for_reference && buffer.written() ? expected_name(buffer.name) : buffer.name},
        {"offset", (allocation_for(buffer).origin + buffer.tensor.offset()) * buffer.type.bytes}};
  }
  return bad_input("It is neither a buffer, nor layout(BUFFER), nor TYPE=VALUE.");
}

}  // namespace

Json bytes_argument(const void* bytes, std::size_t size) {
  return {{"bytes", to_hex({static_cast<const char*>(bytes), size})}};
}

std::string expected_name(const std::string& buffer) { return "expected " + buffer; }

Result<Json> kernel_arguments(const Plan& plan, bool for_reference) {
  Json arguments = Json::array();
  for (const std::string& text : plan.inputs.arguments) {
    const auto argument = read_argument(trimmed(text), plan, for_reference);
    if (!argument)
      return bad_input(
          fmt::format("In the argument {}: {}", in_quotes(text), argument.error().message));
    arguments.push_back(*argument);
  }
  return arguments;
}

}  // namespace gridlens
