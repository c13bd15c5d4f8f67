#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/findings/finding.h"

namespace gridlens {

struct Diagnostic {
  std::string file;  ///< The kernel's path or a header's name; empty if the message has no place.
  int line = 0;
  Severity severity = Severity::Error;
  std::string message;

  friend bool operator==(const Diagnostic&, const Diagnostic&) = default;
};

/// Reads `Binary::log`, or the message of a compile that failed.
[[nodiscard]] std::vector<Diagnostic> diagnostics_in(std::string_view log);

}  // namespace gridlens
