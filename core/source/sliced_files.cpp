#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "core/source/slice.h"

namespace gridlens::source {
namespace {

struct TextEdit {
  std::size_t end = 0;
  std::optional<std::string> text;  ///< None keeps what is there.
};

/// By file and by the start of the range.
using TextEdits = std::vector<std::map<std::size_t, TextEdit>>;

/// A header may be read twice, and then whatever either reading needs must stay.
void add_edit(TextEdits& edits, Lexemes range, const std::optional<std::string>& text) {
  const TextEdit edit{range.back().end, text};
  const auto [found, added] = edits[range[0].file].emplace(range[0].begin, edit);
  if (!added && (!text || found->second.text == "")) found->second = edit;
}

/// One use of a macro can give both a kernel and its launcher. It is then written out.
void edit_code(const Outline& outline, const Slice& slice, TextEdits& edits) {
  const Lexemes tokens = outline.tokens;
  for (std::size_t begin = 0, end = 0; begin < tokens.size(); begin = end) {
    std::vector<Lexeme> kept;
    bool changed = false;
    for (; end < tokens.size() && tokens[end].begin == tokens[begin].begin &&
           tokens[end].file == tokens[begin].file;
         ++end) {
      changed = changed || slice.fates[end] != Slice::Fate::Keep;
      if (slice.fates[end] != Slice::Fate::Drop) kept.push_back(tokens[end]);
      if (slice.fates[end] == Slice::Fate::MarkAsDevice) kept.back().text += " __device__";
      if (slice.fates[end] == Slice::Fate::MakeConstexpr) kept.back().text = "constexpr";
    }
    add_edit(edits, tokens.subspan(begin, end - begin),
             changed ? std::optional(spelled(kept)) : std::nullopt);
  }
}

bool lies_in_kept_code(const Outline& outline, const Slice& slice, const Directive& directive) {
  const Declaration* around = outline.declaration_at(directive.position);
  return around != nullptr && around->begin < directive.position &&
         slice.fates[directive.position] != Slice::Fate::Drop;
}

std::optional<std::string> rewritten(const Outline& outline, const Slice& slice,
                                     const Directive& directive) {
  const Program& program = outline.program;
  if (directive.is("include")) {
    if (const auto file = included_file(program.files, directive))
      return fmt::format("#include \"{}\"", program.files[*file].first);
    // The libraries come in ahead of the file. A missing piece of a function cannot be left out.
    if (!lies_in_kept_code(outline, slice, directive)) return "";
    return fmt::format("#error {} was not found", included_name(directive));
  }
  if (directive.is("pragma")) {
    const bool lasting = among(directive.tokens[2].text, "pack push_macro pop_macro nv_diag*") ||
                         (directive.tokens[2] == "once" && directive.tokens[0].file != 0);
    if (!lasting && !lies_in_kept_code(outline, slice, directive)) return "";
  }
  if ((directive.is("define") || directive.is("undef")) &&
      std::ranges::count(program.defines, directive.tokens[2].text,
                         &Definitions::value_type::first) > 0)
    return "";
  if (!holds(directive.tokens, "__NVCC__")) return {};
  // Defining this macro would mislead the libraries about which compiler reads them.
  std::vector<Lexeme> tokens = directive.tokens;
  for (Lexeme& token : tokens) {
    if (token == "__NVCC__") token.text = "__CUDACC__";
  }
  return spelled(tokens);
}

std::string with_edits(std::string_view text, const std::map<std::size_t, TextEdit>& edits) {
  std::string result;
  std::size_t at = 0;
  for (const auto& [begin, edit] : edits) {
    if (!edit.text || begin < at) continue;
    const std::string_view old = text.substr(begin, edit.end - begin);
    result += text.substr(at, begin - at);
    result += edit.text->empty() ? " " : *edit.text;
    result.append(static_cast<std::size_t>(std::ranges::count(old, '\n')), '\n');
    at = edit.end;
  }
  return result += text.substr(at);
}

}  // namespace

Definitions sliced_files(const Outline& outline, const Slice& slice) {
  Definitions files = outline.program.files;
  TextEdits edits(files.size());
  edit_code(outline, slice, edits);
  for (const Directive& directive : outline.directives)
    add_edit(edits, directive.tokens, rewritten(outline, slice, directive));
  for (std::size_t file = 0; file < files.size(); ++file)
    files[file].second = with_edits(files[file].second, edits[file]);
  return files;
}

}  // namespace gridlens::source
