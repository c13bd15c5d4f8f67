#include "core/source/diagnostics.h"

#include <array>
#include <charconv>

#include "core/base/text.h"
#include "core/math/tokens.h"

namespace gridlens {
namespace {

constexpr auto severity_words = std::to_array<std::pair<std::string_view, Severity>>({
    {"error", Severity::Error},
    {"catastrophic error", Severity::Error},
    {"fatal", Severity::Error},
    {"warning", Severity::Warning},
    {"note", Severity::Note},
});

/// Reads "a.cu(12): error: text", "a.cu(3): warning #177-D: text" or "ptxas error : text".
std::optional<Diagnostic> diagnostic_on(std::string_view line) {
  Diagnostic diagnostic;
  if (const std::size_t close = line.find("): "); close != std::string_view::npos) {
    const std::size_t open = line.rfind('(', close);
    if (open != std::string_view::npos &&
        std::from_chars(&line[open + 1], &line[close], diagnostic.line).ptr == &line[close] &&
        diagnostic.line > 0) {
      diagnostic.file = line.substr(0, open);
      line.remove_prefix(close + 3);
    }
  }
  if (line.starts_with("ptxas ")) {
    const std::size_t place = line.find("; ");  // As in "ptxas input, line 7; error : text".
    line.remove_prefix(place < line.find(':') ? place + 2 : line.find(' ') + 1);
  }
  for (const auto& [word, severity] : severity_words) {
    if (!line.starts_with(word) || !line.contains(':')) continue;
    diagnostic.severity = severity;
    diagnostic.message = trimmed(line.substr(line.find(':') + 1));
    return diagnostic;
  }
  return {};
}

}  // namespace

std::vector<Diagnostic> diagnostics_in(std::string_view log) {
  std::vector<Diagnostic> diagnostics;
  while (!log.empty()) {
    const std::string_view line = log.substr(0, log.find('\n'));
    log.remove_prefix(std::min(line.size() + 1, log.size()));
    if (line.starts_with(' ')) continue;  // The source line that a message quotes.
    if (auto diagnostic = diagnostic_on(line)) diagnostics.push_back(*std::move(diagnostic));
  }
  return diagnostics;
}

}  // namespace gridlens
