#include "core/source/lexer.h"

#include <algorithm>
#include <array>

#include <fnmatch.h>

#include "core/math/tokens.h"

namespace gridlens::source {
namespace {

constexpr auto long_symbols =
    std::to_array<std::string_view>({"<<<", "...", "::", "->", "##", "&&", "||", "==", "!=", "<=",
                                     ">=",  "<<",  "++", "--", "+=", "-=", "*=", "/=", "|=", "&="});
/// No template's arguments are longer, and the bound keeps a file of `<` from taking for ever.
constexpr std::size_t longest_angles = 500;

bool in_word(char c) {
  return is_letter(c) || is_digit(c) || c == '$' || static_cast<unsigned char>(c) >= 0x80;
}

std::size_t splice_length(std::string_view text) {
  if (text.starts_with("\\\n")) return 2;
  return text.starts_with("\\\r\n") ? 3 : 0;
}

std::size_t length_through(std::string_view text, std::string_view end, std::size_t from) {
  const std::size_t found = text.find(end, from);
  return found == std::string_view::npos ? text.size() : found + end.size();
}

/// Of the white space or the comment at the start, which ends before a line does.
std::size_t gap_length(std::string_view text) {
  if (text.starts_with("/*")) return length_through(text, "*/", 2);
  if (!text.starts_with("//"))
    return static_cast<unsigned char>(text[0]) <= ' ' ? 1 : splice_length(text);
  std::size_t at = 0;
  while (at < text.size() && text[at] != '\n')
    at += std::max<std::size_t>(1, splice_length(text.substr(at)));
  return at;
}

/// A quote that is never closed ends with its line, as in `#error don't`.
std::size_t quoted_length(std::string_view text) {
  std::size_t at = 1;
  while (at < text.size() && text[at] != '\n') {
    if (text[at] == text[0]) return at + 1;
    at += text[at] == '\\' ? std::max<std::size_t>(2, splice_length(text.substr(at))) : 1;
  }
  return std::min(at, text.size());
}

std::size_t number_length(std::string_view text) {
  std::size_t at = 1;
  while (at < text.size() && (in_word(text[at]) || text[at] == '.' || text[at] == '\'' ||
                              ((text[at] == '+' || text[at] == '-') &&
                               std::string_view("eEpP").contains(text[at - 1]))))
    ++at;
  return at;
}

std::pair<Lexeme::Kind, std::size_t> first_lexeme(std::string_view text) {
  using enum Lexeme::Kind;
  if (text[0] == '"' || text[0] == '\'') return {Quoted, quoted_length(text)};
  if (is_digit(text[0]) || (text[0] == '.' && text.size() > 1 && is_digit(text[1])))
    return {Number, number_length(text)};
  if (in_word(text[0])) {
    const auto length =
        static_cast<std::size_t>(std::ranges::find_if_not(text, in_word) - text.begin());
    const std::string_view rest = text.substr(length);
    if (!rest.starts_with('"') || !among(text.substr(0, length), "R [LuU]R u8R"))
      return {Name, length};
    const std::string delimiter(rest.substr(1, rest.substr(0, 18).find('(') - 1));
    return {Quoted, length_through(text, ")" + delimiter + "\"", length)};
  }
  for (const std::string_view symbol : long_symbols) {
    if (text[0] == symbol[0] && text.starts_with(symbol)) return {Symbol, symbol.size()};
  }
  return {Symbol, 1};
}

}  // namespace

std::vector<Lexeme> lex(std::string_view text, std::size_t file) {
  std::vector<Lexeme> tokens;
  Lexeme next{.starts_line = true, .file = file, .line = 1};
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view rest = text.substr(at);
    std::size_t length = gap_length(rest);
    if (length > 0) {
      next.spaced = true;
      next.starts_line = next.starts_line || rest[0] == '\n';
    } else {
      std::tie(next.kind, length) = first_lexeme(rest);
      next.text = rest.substr(0, length);
      next.begin = at;
      next.end = at + length;
      tokens.push_back(next);
      next.starts_line = next.spaced = false;
    }
    next.line += static_cast<int>(std::ranges::count(rest.substr(0, length), '\n'));
    at += length;
  }
  return tokens;
}

std::string spelled(Lexemes tokens) {
  std::string text;
  for (const Lexeme& token : tokens) {
    if (!text.empty() && (token.spaced || (in_word(text.back()) && in_word(token.text[0]))))
      text += ' ';
    text += token.text;
  }
  return text;
}

bool among(std::string_view word, std::string_view words) {
  while (!words.empty()) {
    const std::string_view pattern = words.substr(0, words.find(' '));
    if (pattern == word) return true;
    if (pattern.size() > 1 && pattern.find_first_of("*[?") != std::string_view::npos &&
        fnmatch(std::string(pattern).c_str(), std::string(word).c_str(), 0) == 0)
      return true;
    words.remove_prefix(std::min(pattern.size() + 1, words.size()));
  }
  return false;
}

bool holds(Lexemes tokens, std::string_view text) {
  return std::ranges::any_of(tokens, [&](const Lexeme& token) { return token == text; });
}

std::size_t after_group(Lexemes tokens, std::size_t open) {
  // Braces count alone, so that a stray parenthesis spoils one function and not the file.
  const char opener = tokens[open].text[0];
  const char closer = ")]}"[std::min<std::size_t>(std::string_view("([{").find(opener), 2)];
  int depth = 0;
  for (std::size_t at = open; at < tokens.size(); ++at) {
    const char c = tokens[at].text[0];
    if (c == opener) ++depth;
    if (c == closer && --depth == 0) return at + 1;
  }
  return tokens.size();
}

std::size_t after_angles(Lexemes tokens, std::size_t open) {
  int depth = 0;
  for (std::size_t at = open; at < std::min(tokens.size(), open + longest_angles);) {
    const Lexeme& token = tokens[at];
    if (token == ";" || token == "{" || closes_group(token)) break;
    if (token == "<" && (at == open || tokens[at - 1].is_name())) ++depth;
    if (token == ">" && --depth == 0) return at + 1;
    at = opens_group(token) ? after_group(tokens, at) : at + 1;
  }
  return open;
}

Lexemes inside(Lexemes tokens, std::size_t open) {
  const std::size_t end =
      tokens[open] == "<" ? after_angles(tokens, open) : after_group(tokens, open);
  return end < open + 2 ? Lexemes{} : tokens.subspan(open + 1, end - open - 2);
}

std::vector<Lexemes> items_of(Lexemes tokens) {
  std::vector<Lexemes> items;
  std::size_t begin = 0;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (opens_group(tokens[at])) {
      at = after_group(tokens, at) - 1;
    } else if (tokens[at] == "<") {
      at = std::max(at + 1, after_angles(tokens, at)) - 1;
    } else if (tokens[at] == ",") {
      items.push_back(tokens.subspan(begin, at - begin));
      begin = at + 1;
    }
  }
  if (begin < tokens.size()) items.push_back(tokens.subspan(begin));
  return items;
}

}  // namespace gridlens::source
