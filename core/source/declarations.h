#pragma once

#include "core/source/lexer.h"

namespace gridlens::source {

/// One declaration of a namespace or of a class. Its places count the tokens of the whole program.
struct Declaration {
  enum class Kind : std::uint8_t {
    Kernel,
    DeviceFunction,
    ConstexprFunction,  ///< With no `__device__`. nvcc can still call it from a kernel.
    HostFunction,
    Data,  ///< A constant, a variable of the device, or a data member.
    HostData,
    Type,  ///< Also an alias or a `using` of one name.
    UsingNamespace,
    Assertion,
    Instantiation,
    Unfinished,  ///< It runs to the end of its scope, so the code has a syntax error.
  };

  Kind kind = Kind::Unfinished;
  std::size_t begin = 0;
  std::size_t end = 0;
  std::size_t name = 0;            ///< The place of the first name that it declares.
  std::size_t parameters = 0;      ///< The place of a function's parenthesis.
  std::size_t body = 0;            ///< The place of its brace; `end` if it has none.
  std::vector<std::string> names;  ///< None for an operator.
  std::string scope;               ///< "ops::detail::"
  std::vector<Declaration> members;

  [[nodiscard]] bool is_function() const { return kind <= Kind::HostFunction; }
  [[nodiscard]] bool covers(std::size_t place) const { return begin <= place && place < end; }
  [[nodiscard]] Lexemes head(Lexemes tokens) const { return tokens.subspan(begin, body - begin); }
  [[nodiscard]] Lexemes whole(Lexemes tokens) const { return tokens.subspan(begin, end - begin); }
};

/// In order. It goes by brackets and a few keywords, so it needs none of the headers. The braces of
/// namespaces and of `extern "C"` belong to no declaration.
[[nodiscard]] std::vector<Declaration> declarations_of(Lexemes tokens);

/// A parameter of a function or of a template.
struct Formal {
  std::string name;  ///< Empty if it has none.
  std::string type;
  Lexemes preset;  ///< Its default.
};

[[nodiscard]] std::vector<Formal> function_formals(Lexemes tokens, const Declaration& function);
[[nodiscard]] std::vector<Formal> template_formals(Lexemes tokens, const Declaration& declaration);

/// A word of the language that names a type or qualifies one.
[[nodiscard]] bool is_type_word(std::string_view word);

}  // namespace gridlens::source
