#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/tensor/tensor.h"

// What lies along a tensor's line of offsets.

namespace gridlens {

/// A stretch of offsets: one line of elements along the axis that is fastest in memory, or the
/// padding between two.
struct AddressRun {
  Count first = 0;
  Count end = 0;
  std::optional<Axes> index;  ///< Of its first element; none for padding.
  Count step = 1;             ///< More than 1 if it has holes between its elements.
};

/// Covers the offsets from `first` to just before `end`, or stops after `most` runs.
[[nodiscard]] std::vector<AddressRun> address_runs(const Tensor& tensor, Count first, Count end,
                                                   std::size_t most);

/// The distance in memory from one line of elements to the next; the span if there is only one.
[[nodiscard]] Count line_pitch(const Tensor& tensor);

/// Another element with the same offset as this one.
[[nodiscard]] std::optional<Axes> twin_of(const Tensor& tensor, const Axes& index);

/// Offsets within the span that hold no element. None if strides that are not 0 overlap, since
/// counting is then as hard as listing.
[[nodiscard]] std::optional<Count> wasted_elements(const Tensor& tensor);

}  // namespace gridlens
