#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/result.h"

namespace gridlens {

/// A document holds one as "--use_fast_math" or as "--std=c++20".
struct CompilerOption {
  std::string_view name;  ///< "--std"
  std::string_view label;
  /// Separated by commas, the default first. Empty for a switch, and "N" for a number.
  std::string_view values;
  std::string_view help;
};

/// The only ones allowed, since a document from anyone must be safe to open.
[[nodiscard]] std::span<const CompilerOption> compiler_options();

/// Takes nvcc's spellings, such as "-std c++20", and gives the one above.
[[nodiscard]] Result<std::string> checked_option(std::string_view text);

}  // namespace gridlens
