#pragma once

#include "core/math/expression.h"
#include "core/source/outline.h"

// What a program's own host code says about how its kernels are used.

namespace gridlens::source {

/// A place where a function is named with template arguments, called or launched.
struct Use {
  std::size_t place = 0;
  std::vector<Lexemes> template_arguments;
  std::vector<Lexemes> configuration;  ///< Between `<<<` and `>>>`.
  std::vector<Lexemes> arguments;
};

[[nodiscard]] std::vector<Use> uses_of(const Outline& outline, const Declaration& function);

/// What gave the name at the start of `tokens` its value: the nearest assignment before it, or the
/// argument of a call to the function around it. `dim3 block(a, b)` gives "a, b". The tokens must
/// be the outline's own.
[[nodiscard]] Lexemes definition_of(const Outline& outline, Lexemes tokens);

/// The tokens as the file has them, with its macros not expanded.
[[nodiscard]] std::string written_form(const Outline& outline, Lexemes tokens);

/// Formulas to put for some of the host's names and expressions, by their written forms.
using Bindings = std::map<std::string, std::string, std::less<>>;

/// An integer expression as a formula of ours, with every other name replaced by its definition.
[[nodiscard]] std::optional<std::string> formula_of(const Outline& outline, Lexemes expression,
                                                    const Bindings& bindings = {});

/// The same for a `dim3` or a number: one to three formulas, or none.
[[nodiscard]] std::vector<std::string> extents_of(const Outline& outline, Lexemes expression,
                                                  const Bindings& bindings = {});

[[nodiscard]] std::optional<Count> constant_of(const Outline& outline, Lexemes expression);

}  // namespace gridlens::source
