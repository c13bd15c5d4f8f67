#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gridlens::source {

/// A token of C++.
struct Lexeme {
  enum class Kind : std::uint8_t { Name, Number, Quoted, Symbol };

  std::string text;
  Kind kind = Kind::Symbol;
  bool starts_line = false;
  bool spaced = false;  ///< White space or a comment stands before it.
  /// Its place. For one that a macro gave, that is the whole use of the macro.
  std::size_t file = 0;
  int line = 0;
  std::size_t begin = 0;
  std::size_t end = 0;

  [[nodiscard]] bool is_name() const { return kind == Kind::Name; }
  friend bool operator==(const Lexeme& lexeme, std::string_view other) {
    return lexeme.text == other;
  }
};

using Lexemes = std::span<const Lexeme>;

/// Takes any text. `>>` comes as two tokens, since it may close two templates.
[[nodiscard]] std::vector<Lexeme> lex(std::string_view text, std::size_t file = 0);

/// The tokens on one line, spaced as they were.
[[nodiscard]] std::string spelled(Lexemes tokens);

/// Whether `word` is one of `words`, which are separated by spaces and may hold the shell's
/// wildcards.
[[nodiscard]] bool among(std::string_view word, std::string_view words);

[[nodiscard]] bool holds(Lexemes tokens, std::string_view text);

/// The place after the bracket that closes the one at `open`; the size if none does.
[[nodiscard]] std::size_t after_group(Lexemes tokens, std::size_t open);

/// The place after the `>` that closes the `<` at `open`, or `open` itself if that is no bracket.
[[nodiscard]] std::size_t after_angles(Lexemes tokens, std::size_t open);

/// What lies between the bracket at `open`, which may be `<`, and its partner.
[[nodiscard]] Lexemes inside(Lexemes tokens, std::size_t open);

/// The pieces between commas that are outside all brackets.
[[nodiscard]] std::vector<Lexemes> items_of(Lexemes tokens);

[[nodiscard]] inline bool opens_group(const Lexeme& token) {
  return token == "(" || token == "[" || token == "{";
}
[[nodiscard]] inline bool closes_group(const Lexeme& token) {
  return token == ")" || token == "]" || token == "}";
}

}  // namespace gridlens::source
