#pragma once

#include "core/document/document.h"
#include "core/plan/reader.h"
#include "core/tensor/tensor.h"

namespace gridlens {

/// Applies a buffer's layout fields to a shape, in this order: strides or layout and alignment,
/// offset, broadcast, slice, reverse, condense.
[[nodiscard]] Result<Tensor> lay_out(const Buffer& buffer, const Axes& lengths, Count element_bytes,
                                     Reader& reader);

}  // namespace gridlens
