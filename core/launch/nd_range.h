#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/math/dim3.h"

namespace gridlens {

/// A launch as OpenCL and SYCL give it: work-items in all, and in a work-group. x comes first.
struct NdRange {
  Dim3 global;
  Dim3 local;
  std::size_t rank = 1;
  bool nil_local = false;  ///< The runtime is left to choose; `local` is our suggestion.

  /// A last group that is not full counts too.
  [[nodiscard]] Dim3 groups() const;
  [[nodiscard]] bool divides() const;
};

/// The same launch in work sizes. The products must fit.
[[nodiscard]] NdRange nd_range_of(Dim3 grid, Dim3 block);

/// A local size of at most `most` work-items that divides the global one. It prefers whole warps,
/// then a long x, then size.
[[nodiscard]] Dim3 dividing_local(Dim3 global, Count most, Dim3 limit);

/// One of a range's two sizes, with as many extents as its rank.
[[nodiscard]] std::string range_text(Dim3 size, std::size_t rank,
                                     std::string_view separator = ", ");
/// "gws = [640, 24, 1] lws = [16, 4, 1]"
[[nodiscard]] std::string onednn_text(const NdRange& range);

/// A range with no extents, as oneDNN prints it.
[[nodiscard]] inline bool is_nil(std::string_view text) {
  return trimmed(text) == "(nil)" || trimmed(text) == "nil";
}

struct RangeTexts {
  std::string global;
  std::string local;  ///< Empty for nil.
};

/// Finds oneDNN's form anywhere in a text.
[[nodiscard]] std::optional<RangeTexts> find_onednn(std::string_view text);

}  // namespace gridlens
