#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/document/fields.h"

namespace gridlens {

enum class Severity : std::uint8_t {
  Error,    ///< The GPU refuses the launch, or the result is wrong.
  Warning,  ///< A likely bug or a real loss of speed.
  Note,
};

/// An edit of the document that removes a finding.
struct Fix {
  std::string label;
  Settings settings;
  std::size_t buffer = 0;  ///< The one that the settings are about, if they are about any.

  friend bool operator==(const Fix&, const Fix&) = default;
};

/// What a click on a finding selects. The indices are linear.
struct Culprit {
  Count block = 0;
  Count thread = 0;
  std::string array;
  std::optional<Count> element;

  friend bool operator==(const Culprit&, const Culprit&) = default;
};

struct Finding {
  std::string code;
  Severity severity = Severity::Note;
  std::string title;
  std::string message;
  std::vector<Fix> fixes;  ///< The best one first.
  std::vector<int> lines;  ///< Of the source, in order.
  std::string file;        ///< The header that holds them; empty for the kernel's own file.
  Count count = 0;         ///< How often a trace met it.
  std::optional<Culprit> culprit;

  friend bool operator==(const Finding&, const Finding&) = default;
};

using Findings = std::vector<Finding>;

[[nodiscard]] std::string_view severity_name(Severity severity);
[[nodiscard]] bool has_error(const Findings& findings);

}  // namespace gridlens
