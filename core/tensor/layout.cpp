#include "core/tensor/layout.h"

#include <algorithm>
#include <cstdlib>

#include <fmt/format.h>

namespace gridlens {

AxisOrder row_major(std::size_t rank) {
  AxisOrder order(rank);
  for (std::size_t axis = 0; axis < rank; ++axis) order[axis] = axis;
  return order;
}

AxisOrder column_major(std::size_t rank) {
  AxisOrder order = row_major(rank);
  std::ranges::reverse(order);
  return order;
}

AxisOrder channels_last(std::size_t rank) {
  AxisOrder order = row_major(rank);
  if (rank < 3) return order;
  const auto channel = order.begin() + (rank == 3 ? 0 : 1);
  std::rotate(channel, channel + 1, order.end());
  return order;
}

Result<Axes> strides_for(const Axes& lengths, const AxisOrder& order, Count align) {
  Axes strides(lengths.size());
  Checked stride = 1;
  for (std::size_t position = order.size(); position-- > 0;) {
    const auto value = stride.value();
    if (!value)
      return bad_input(
          fmt::format("The strides of {} do not fit in 64 bits.", shape_text(lengths)));
    strides[order[position]] = *value;
    const Count length = std::max<Count>(lengths[order[position]], 1);
    stride = stride * round_up(length, position + 1 == order.size() ? align : 1);
  }
  return strides;
}

Result<Tensor> packed(const Axes& lengths, Count offset) {
  ASSIGN_OR_RETURN(Axes strides, strides_for(lengths, row_major(lengths.size())));
  return Tensor::make(lengths, std::move(strides), offset);
}

Result<Tensor> sliced(const Tensor& tensor, std::size_t axis, Slice slice) {
  if (slice.step == 0) return bad_input("A slice cannot have a step of 0.");
  Axes lengths = tensor.lengths();
  Axes strides = tensor.strides();
  const Count length = lengths[axis];
  const bool forward = slice.step > 0;
  const Count low = forward ? 0 : -1;
  const Count high = forward ? length : length - 1;
  const auto bound = [&](std::optional<Count> given, Count otherwise) {
    return given ? std::clamp(*given < 0 ? *given + length : *given, low, high) : otherwise;
  };
  const Count start = bound(slice.start, forward ? low : high);
  const Count stop = bound(slice.stop, forward ? high : low);
  lengths[axis] =
      std::max<Count>(0, ceil_div(forward ? stop - start : start - stop, std::abs(slice.step)));
  const bool empty = lengths[axis] == 0 || tensor.elements() == 0;
  const Count offset = tensor.offset() + (empty ? 0 : start * strides[axis]);
  if (lengths[axis] > 1 && !empty) strides[axis] *= slice.step;
  return Tensor::make(std::move(lengths), std::move(strides), offset);
}

}  // namespace gridlens
