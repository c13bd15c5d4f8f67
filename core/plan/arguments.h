#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/plan/buffers.h"
#include "core/trace/job.h"

namespace gridlens {

struct PlannedArgument {
  enum class Kind : std::uint8_t { Scalar, Pointer, Struct };

  Kind kind = Kind::Scalar;
  std::string name;  ///< As typed, or else its parameter's once the kernel is compiled.
  std::optional<ElementType> type;       ///< Of a scalar.
  TraceArgument value;                   ///< Its pointers are into the plan's buffers.
  std::vector<PlannedArgument> members;  ///< Of a struct that was typed in braces.

  /// The one that a pointer points into; none for `null` and for other kinds.
  [[nodiscard]] std::optional<std::size_t> buffer() const {
    if (kind != Kind::Pointer || value.pointers.empty()) return {};
    return value.pointers.front().buffer;
  }
};

/// Evaluates a launch's arguments and constants, and appends the buffers that they declare. Of a
/// .npy file it reads only the header.
[[nodiscard]] Result<std::vector<PlannedArgument>> plan_arguments(
    const Launch& launch, std::vector<PlannedBuffer>& buffers, Reader& reader);

/// Lets other formulas use the integers that are passed by name, as `n` in `n:i32=1000`.
void offer_named_scalars(const Launch& launch, Reader& reader);

}  // namespace gridlens
