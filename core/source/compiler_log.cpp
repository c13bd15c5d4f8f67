#include "core/source/compiler_log.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/base/text.h"
#include "core/source/libraries.h"

namespace gridlens::source {
namespace {

/// A message, with the indented lines that follow it.
struct LogEntry {
  Diagnostic diagnostic;
  std::string text;
};

std::vector<LogEntry> entries_of_log(std::string_view log) {
  std::vector<LogEntry> entries;
  bool continues = false;
  while (!log.empty()) {
    const std::string line(log.substr(0, log.find('\n')));
    log.remove_prefix(std::min(line.size() + 1, log.size()));
    if (!line.starts_with(' ')) {
      const std::vector<Diagnostic> found = diagnostics_in(line);
      continues = !found.empty();
      if (continues) entries.push_back({found.front()});
    }
    if (continues)
      entries.back().text +=
          line.substr(0, line.ends_with("__nv_name_map") ? line.rfind(" at line ") : line.size()) +
          "\n";
  }
  return entries;
}

/// The first name in quotes.
std::string subject_of(const Diagnostic& diagnostic) {
  const std::string& message = diagnostic.message;
  const std::size_t open = message.find('"');
  if (open == std::string::npos) return {};
  const std::string name =
      message.substr(open + 1, message.find_first_of("\"(<", open + 1) - open - 1);
  return name.substr(name.rfind(':') + 1);
}

bool is_ours(const LogEntry& entry) {
  return entry.diagnostic.file.starts_with("gridlens/") || entry.diagnostic.file == "__nv_name_map";
}

bool lies_in(const Outline& outline, Lexemes tokens, const Diagnostic& error) {
  return !tokens.empty() && outline.program.files[tokens[0].file].first == error.file &&
         tokens.front().line <= error.line && error.line <= tokens.back().line;
}

/// An overload that is dropped for a fault in its body would let another take its place unseen.
bool may_go(const Outline& outline, const Declaration& declaration, const Diagnostic& error) {
  using enum Declaration::Kind;
  if (declaration.kind == Unfinished) return false;
  if (declaration.kind == Assertion) return !error.message.contains("static assertion failed");
  const Lexemes head = declaration.head(outline.tokens);
  const bool specialised =
      declaration.name + 1 < declaration.end && outline.tokens[declaration.name + 1] == "<";
  if (!declaration.is_function() && !specialised) return true;
  return lies_in(outline, head, error) &&
         (holds(head, subject_of(error)) || error.message.contains("must be a class or namespace"));
}

}  // namespace

std::string cleaned_log(std::string_view log, const Words& declared) {
  std::vector<LogEntry> entries = entries_of_log(log);
  const bool user_is_wrong = std::ranges::any_of(entries, [](const LogEntry& entry) {
    return entry.diagnostic.severity == Severity::Error && !is_ours(entry);
  });
  std::string text;
  for (const LogEntry& entry : entries) {
    const Diagnostic& diagnostic = entry.diagnostic;
    if (!is_ours(entry)) {
      const bool unused = among(diagnostic.message, "*never?referenced *never?used");
      if (!unused || !declared.contains(subject_of(diagnostic))) text += entry.text;
    } else if (!user_is_wrong && diagnostic.severity == Severity::Error) {
      const bool in_name = diagnostic.file == "__nv_name_map";
      if (in_name && among(diagnostic.message, "*gridlens_probe* cannot?determine*"))
        return "error: the template's arguments or the parameters in the kernel's name do not "
               "fit\n";
      return fmt::format("error: {}{}\n", in_name ? "in the kernel's name: " : "",
                         diagnostic.message);
    }
  }
  return text;
}

Declarations dispensable(const Outline& outline, const Slice& slice, std::string_view log) {
  Declarations result;
  for (const Diagnostic& error : diagnostics_in(log)) {
    if (error.severity != Severity::Error) continue;
    for (const Declaration* declaration : slice.kept) {
      if (!lies_in(outline, declaration->whole(outline.tokens), error)) continue;
      const auto member = std::ranges::find_if(declaration->members, [&](const Declaration& one) {
        return lies_in(outline, one.whole(outline.tokens), error);
      });
      // A class that lost a data member would have another layout.
      const bool alone = member != declaration->members.end() &&
                         !holds(declaration->head(outline.tokens), subject_of(error)) &&
                         (member->is_function() ||
                          among(outline.tokens[member->begin].text, "using typedef static"));
      const Declaration& culprit = alone ? *member : *declaration;
      if (may_go(outline, culprit, error)) result.insert(&culprit);
    }
  }
  return result;
}

bool misses_any(std::string_view log, const Declarations& declarations) {
  return std::ranges::any_of(diagnostics_in(log), [&](const Diagnostic& error) {
    return error.severity == Severity::Error &&
           std::ranges::any_of(declarations, [&](const Declaration* declaration) {
             return declaration->names.empty() ||
                    std::ranges::any_of(declaration->names, [&](const std::string& name) {
                      return holds(lex(replaced(error.message, "\"", " ")), name);
                    });
           });
  });
}

std::string notes_on(const Outline& outline, std::string_view log) {
  Words undefined;
  for (const Diagnostic& error : diagnostics_in(log)) {
    if (among(error.message, "*is?undefined *has?no?member*")) undefined.insert(subject_of(error));
  }
  std::string notes;
  for (const Declaration& declaration : outline.declarations) {
    const bool function = declaration.kind == Declaration::Kind::HostFunction;
    if (!function && declaration.kind != Declaration::Kind::HostData) continue;
    for (const std::string& name : declaration.names) {
      if (undefined.erase(name) == 0) continue;
      const Lexeme& token = outline.tokens[declaration.name];
      notes += fmt::format("{}({}): note: {} is a host {}. A kernel can use it if it is {}.\n",
                           outline.program.files[token.file].first, token.line, name,
                           function ? "function" : "variable",
                           function ? "__device__" : "const, __device__ or __constant__");
    }
  }
  if (const std::vector<std::string> missing = missing_headers(outline); !missing.empty()) {
    notes += fmt::format(
        "note: The compiler did not get {}. If the kernel needs {}, add its folder with -I.\n",
        listed(missing, "or"), missing.size() == 1 ? "it" : "one");
  }
  return notes;
}

}  // namespace gridlens::source
