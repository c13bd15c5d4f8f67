#pragma once

#include <optional>
#include <vector>

#include "core/tensor/tensor.h"

namespace gridlens {

/// The axes as they are stored, slowest first: (0, 1, 2) is row-major.
using AxisOrder = std::vector<std::size_t>;

[[nodiscard]] AxisOrder row_major(std::size_t rank);
[[nodiscard]] AxisOrder column_major(std::size_t rank);
/// Stores the channel axis fastest. That is axis 0 of (C, H, W), and axis 1 from rank 4 up.
[[nodiscard]] AxisOrder channels_last(std::size_t rank);

/// Strides that store the axes in `order`, with the fastest one padded to a multiple of `align`.
[[nodiscard]] Result<Axes> strides_for(const Axes& lengths, const AxisOrder& order,
                                       Count align = 1);

/// The packed, row-major layout of the same lengths.
[[nodiscard]] Result<Tensor> packed(const Axes& lengths, Count offset = 0);

/// `start:stop:step` as Python reads it: negative bounds count from the end, and bounds clamp.
struct Slice {
  std::optional<Count> start;
  std::optional<Count> stop;
  Count step = 1;
};

/// A view of part of one axis. A step of -1 reverses it.
[[nodiscard]] Result<Tensor> sliced(const Tensor& tensor, std::size_t axis, Slice slice);

}  // namespace gridlens
