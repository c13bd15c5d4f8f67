#pragma once

#include <stop_token>

#include "core/examine/examination.h"

namespace gridlens {

/// What one buffer should hold after a launch.
struct Expectation {
  std::size_t buffer = 0;
  SharedContents contents;
  std::string origin;  ///< The file or the kernel that it comes from.
};

/// A buffer by its argument's position from 0, or by its name.
[[nodiscard]] Result<std::size_t> find_buffer(const Plan& plan, std::string_view argument);

/// The files of `Launch::expected`. The plan must come from `compile_launch`, for its names.
[[nodiscard]] Result<std::vector<Expectation>> expected_files(const Plan& plan);

/// The typed one, or else 0 for an exact kernel, or else the type's.
[[nodiscard]] Result<double> tolerance_for(const Kernel& kernel, const Plan& plan,
                                           const ElementType& type);

/// Two numbers agree if they are within `tolerance * max(1, |expected|)`, or both NaN. `wrong` is 0
/// if all do. It looks at the elements in `ranges`, which are in order and apart.
[[nodiscard]] Result<Mismatch> compare_contents(const Contents& actual, const Expectation& expected,
                                                const ElementType& type,
                                                std::span<const Footprint::Range> ranges,
                                                double tolerance, const std::stop_token& stop = {});

}  // namespace gridlens
