#include "core/plan/layout_fields.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/math/list_text.h"
#include "core/tensor/layout.h"

namespace gridlens {
namespace {

/// Negative axes count from the end.
Result<AxisOrder> read_axes(std::string_view field, const std::string& text, std::size_t rank,
                            Reader& reader) {
  ASSIGN_OR_RETURN(const Axes values, reader.list(field, text));
  AxisOrder axes;
  const auto count = static_cast<Count>(rank);
  for (const Count axis : values) {
    if (axis < -count || axis >= count) {
      return bad_input(
          fmt::format("A tensor of rank {} has no axis {}; axes count from 0.", rank, axis),
          std::string(field));
    }
    axes.push_back(static_cast<std::size_t>(axis < 0 ? axis + count : axis));
  }
  return axes;
}

Result<AxisOrder> read_order(const std::string& text, std::size_t rank, Reader& reader) {
  if (std::ranges::none_of(text, is_digit)) {
    constexpr std::array orders{row_major, column_major, channels_last};
    ASSIGN_OR_RETURN(const auto choice,
                     choose("layout", text, {"row-major", "column-major", "channels-last"}));
    return orders.at(choice.value_or(0))(rank);
  }
  ASSIGN_OR_RETURN(AxisOrder order, read_axes("layout", text, rank, reader));
  if (!std::ranges::is_permutation(order, row_major(rank))) {
    return bad_input(fmt::format("The order must name each of the {} axes once, as in {}.", rank,
                                 fmt::join(column_major(rank), ", ")),
                     "layout");
  }
  return order;
}

Result<Axes> read_strides(const Buffer& buffer, const Axes& lengths, Count element_bytes,
                          Reader& reader) {
  ASSIGN_OR_RETURN(const Count align, reader.number_or(1, "align", buffer.align, {.least = 1}));
  ASSIGN_OR_RETURN(const AxisOrder order, read_order(buffer.layout, lengths.size(), reader));
  if (!given(buffer.strides))
    return in_field(align > 1 ? "align" : "shape", strides_for(lengths, order, align));
  if (align > 1 || order != row_major(lengths.size())) {
    return bad_input(
        "Strides already fix the layout. Give either them, or an order and an alignment.",
        "strides");
  }
  ASSIGN_OR_RETURN(Axes strides, reader.list("strides", buffer.strides));
  if (!buffer.byte_strides) return strides;
  for (Count& stride : strides) {
    if (stride % element_bytes != 0) {
      return bad_input(fmt::format("A stride of {} is no multiple of the element's {}.",
                                   counted(stride, "byte"), counted(element_bytes, "byte")),
                       "strides");
    }
    stride /= element_bytes;
  }
  return strides;
}

Result<Slice> read_slice(const std::string& text, Count length, Reader& reader) {
  std::vector<std::string> parts = split(text, ':');
  if (parts.size() > 3)
    return bad_input(fmt::format("{} is not of the form start:stop:step.", in_quotes(text)));
  if (parts.size() == 1) {
    ASSIGN_OR_RETURN(const Count index, reader.number("slice", text, {-length, length - 1}));
    return Slice{index, index == -1 ? length : index + 1};
  }
  parts.resize(3);
  std::array<std::optional<Count>, 3> values;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (!given(parts[i])) continue;
    ASSIGN_OR_RETURN(values.at(i), reader.number("slice", parts[i], {}));
  }
  return Slice{values[0], values[1], values[2].value_or(1)};
}

Result<Tensor> apply_slices(Tensor tensor, const std::string& text, Reader& reader) {
  std::vector<std::string> slices = split_list(text).items;
  if (auto rest = std::ranges::find(slices, "..."); rest != slices.end()) {
    rest = slices.erase(rest);
    slices.insert(rest, tensor.rank() - std::min(tensor.rank(), slices.size()), ":");
  }
  if (slices.size() > tensor.rank()) {
    return bad_input(
        fmt::format("There are {} slices for a tensor of rank {}.", slices.size(), tensor.rank()));
  }
  for (std::size_t axis = 0; axis < slices.size(); ++axis) {
    ASSIGN_OR_RETURN(const Slice slice, read_slice(slices[axis], tensor.lengths()[axis], reader));
    ASSIGN_OR_RETURN(tensor, sliced(tensor, axis, slice));
  }
  return tensor;
}

/// The input to blame when the layout as a whole does not fit.
std::string likely_culprit(const Buffer& buffer) {
  if (given(buffer.strides)) return "strides";
  if (given(buffer.offset)) return "offset";
  return given(buffer.align) ? "align" : "shape";
}

}  // namespace

Result<Tensor> lay_out(const Buffer& buffer, const Axes& lengths, Count element_bytes,
                       Reader& reader) {
  ASSIGN_OR_RETURN(Axes strides, read_strides(buffer, lengths, element_bytes, reader));
  ASSIGN_OR_RETURN(const Count offset, reader.number_or(0, "offset", buffer.offset, {.least = 0}));
  ASSIGN_OR_RETURN(const AxisOrder broadcast,
                   read_axes("broadcast", buffer.broadcast, lengths.size(), reader));
  if (!given(buffer.strides) && !broadcast.empty()) {
    // A broadcast axis is stored once, so the others close up around it.
    Axes stored = lengths;
    for (const std::size_t axis : broadcast) stored[axis] = 1;
    ASSIGN_OR_RETURN(strides, read_strides(buffer, stored, element_bytes, reader));
  }
  for (const std::size_t axis : broadcast) {
    if (axis < strides.size()) strides[axis] = 0;
  }
  ASSIGN_OR_RETURN(Tensor tensor,
                   in_field(likely_culprit(buffer), Tensor::make(lengths, strides, offset)));
  ASSIGN_OR_RETURN(tensor, in_field("slice", apply_slices(tensor, buffer.slice, reader)));
  ASSIGN_OR_RETURN(const AxisOrder reversed,
                   read_axes("reverse", buffer.reverse, lengths.size(), reader));
  for (const std::size_t axis : reversed) {
    ASSIGN_OR_RETURN(tensor, sliced(tensor, axis, {.step = -1}));
  }
  if (buffer.condense) {
    ASSIGN_OR_RETURN(tensor, in_field("shape", packed(tensor.lengths(), offset)));
  }
  if (!((Checked(std::abs(tensor.lowest_offset())) + std::max(tensor.span(), tensor.elements())) *
        element_bytes)
           .value()) {
    return bad_input(fmt::format("A span of {} of {} each does not fit in 64 bits.",
                                 counted(std::max(tensor.span(), tensor.elements()), "element"),
                                 counted(element_bytes, "byte")),
                     likely_culprit(buffer));
  }
  return tensor;
}

}  // namespace gridlens
