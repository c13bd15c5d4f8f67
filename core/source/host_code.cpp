#include "core/source/host_code.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/base/text.h"
#include "core/tensor/element_type.h"

namespace gridlens::source {
namespace {

/// How many definitions one expression may lead through.
constexpr int most_definitions = 60;

std::size_t place_of(const Outline& outline, Lexemes tokens) {
  return static_cast<std::size_t>(tokens.data() - outline.tokens.data());
}

/// From `at` to the comma, semicolon or bracket that ends the expression.
Lexemes expression_at(Lexemes tokens, std::size_t at) {
  std::size_t end = at;
  while (end < tokens.size() && tokens[end] != ";" && !closes_group(tokens[end]))
    end = opens_group(tokens[end]) ? after_group(tokens, end) : end + 1;
  const std::vector<Lexemes> items = items_of(tokens.subspan(at, end - at));
  return items.empty() ? Lexemes{} : items.front();
}

/// The value that the last statement in [begin, end) to set `name` gives it.
Lexemes assigned_value(Lexemes tokens, std::size_t begin, std::size_t end, std::string_view name) {
  for (std::size_t at = std::min(end, tokens.size() - 1); at-- > std::max<std::size_t>(begin, 1);) {
    if (tokens[at] != name || tokens[at - 1] == "." || tokens[at - 1] == "->") continue;
    if (tokens[at + 1] == "=") {
      const Lexemes value = expression_at(tokens, at + 2);
      if (!holds(value, name)) return value;
    }
    const bool declared =
        tokens[at - 1] == "," || tokens[at - 1] == "dim3" || is_type_word(tokens[at - 1].text);
    if (declared && (tokens[at + 1] == "(" || tokens[at + 1] == "{")) return inside(tokens, at + 1);
    if (tokens[at - 1] == "typedef" || (at > begin + 1 && tokens[at - 2] == "typedef"))
      return tokens.subspan(at - 1, 1);
  }
  return {};
}

Lexemes passed_value(const Outline& outline, const Declaration& function, std::string_view name) {
  for (const bool of_template : {true, false}) {
    const std::vector<Formal> formals =
        (of_template ? template_formals : function_formals)(outline.tokens, function);
    const auto index =
        static_cast<std::size_t>(std::ranges::find(formals, name, &Formal::name) - formals.begin());
    if (index == formals.size()) continue;
    for (const Use& use : uses_of(outline, function)) {
      const std::vector<Lexemes>& values = of_template ? use.template_arguments : use.arguments;
      if (index < values.size()) return values[index];
    }
    return formals[index].preset;
  }
  return {};
}

class Translator {
 public:
  Translator(const Outline& outline, const Bindings& bindings)
      : outline_(outline), bindings_(bindings) {}

  std::optional<std::string> formula(Lexemes tokens) {
    if (tokens.empty() || --budget_ < 0) return {};
    if (const auto bound = bindings_.find(written_form(outline_, tokens)); bound != bindings_.end())
      return bound->second;
    std::string text;
    for (std::size_t at = 0; at < tokens.size();) {
      const bool spaced = tokens[at].spaced && !text.empty();
      const auto piece = take(tokens, at);
      if (!piece) return {};
      text += (spaced && !piece->empty() ? " " : "") + *piece;
    }
    const auto value = evaluate(text, {}, Dialect::Index);
    return value ? std::to_string(*value) : text;
  }

  std::vector<std::string> extents(Lexemes tokens) {
    if (tokens.empty() || --budget_ < 0) return {};
    if (tokens.size() > 2 && tokens[0] == "dim3") return extents(inside(tokens, 1));
    if (tokens[0] == "{") return extents(inside(tokens, 0));
    if (tokens.size() == 1 && tokens[0].is_name() && !bindings_.contains(tokens[0].text)) {
      const Lexemes definition = definition_of(outline_, tokens);
      if (auto result = extents(definition); !result.empty()) return result;
    }
    std::vector<std::string> result;
    for (const Lexemes item : items_of(tokens)) {
      const auto text = formula(item);
      if (!text || result.size() == 3) return {};
      result.push_back(*text);
    }
    return result;
  }

 private:
  static std::string bracketed(const std::string& text) {
    return text.find_first_of(" +-*/%<>?") == std::string::npos ? text : "(" + text + ")";
  }

  static bool names_number_type(Lexemes tokens) {
    return !tokens.empty() && std::ranges::all_of(tokens, [](const Lexeme& token) {
      return is_type_word(token.text) || among(token.text, "size_t uint *int*_t std ::");
    });
  }

  /// Translates the operand or the operator at `at`, and moves past it.
  std::optional<std::string> take(Lexemes tokens, std::size_t& at) {
    const Lexeme& token = tokens[at++];
    if (const auto bound = bindings_.find(written_form(outline_, {&token, 1}));
        bound != bindings_.end()) {
      while (bound->first != token.text && at < tokens.size() && tokens[at].begin == token.begin)
        ++at;
      return bound->second;
    }
    if (token == "(") {
      const Lexemes contents = inside(tokens, at - 1);
      at = after_group(tokens, at - 1);
      if (names_number_type(contents)) return "";
      const auto text = formula(contents);
      return text ? std::optional(bracketed(*text)) : std::nullopt;
    }
    if (token.kind == Lexeme::Kind::Number) {
      const std::size_t point = token.text.find('.');
      if (point == std::string::npos) return without_suffix(token);
      if (token.text.find_first_not_of(".0f", point) != std::string::npos) return {};
      return token.text.substr(0, point);
    }
    if (!token.is_name())
      return among(token.text, ". -> [ { ,") ? std::nullopt : std::optional(token.text);
    if (among(token.text, "std cuda") && at < tokens.size() && tokens[at] == "::") {
      ++at;
      return "";
    }
    if (among(token.text, "static_cast min max") && at < tokens.size() && tokens[at] == "<")
      at = after_angles(tokens, at);
    if (at < tokens.size() && tokens[at] == "(") {
      const Lexemes arguments = inside(tokens, at);
      at = after_group(tokens, at);
      return call(token, arguments);
    }
    return variable(tokens, at);
  }

  std::optional<std::string> variable(Lexemes tokens, std::size_t& at) {
    const Lexemes name = tokens.subspan(at - 1, 1);
    if (at + 1 < tokens.size() && tokens[at] == "." && among(tokens[at + 1].text, "x y z")) {
      const auto axis = static_cast<std::size_t>(tokens[at + 1].text[0] - 'x');
      at += 2;
      const std::vector<std::string> all = extents(name);
      if (all.empty()) return {};
      return axis < all.size() ? bracketed(all[axis]) : "1";
    }
    if (among(name[0].text, "true false")) return name[0] == "true" ? "1" : "0";
    const auto bound = bindings_.find(name[0].text);
    const auto text =
        bound != bindings_.end() ? bound->second : formula(definition_of(outline_, name));
    if (text) return bracketed(*text);
    // A program that leaves its block's size to the caller works with the usual one.
    if (among(lowered(name[0].text), "*block*size* *threads*")) return "256";
    return {};
  }

  std::optional<std::string> size_of(Lexemes type) {
    while (type.size() == 1 && !find_element_type(type[0].text) && --budget_ > 0)
      type = definition_of(outline_, type);
    const auto element = find_element_type(spelled(type));
    // An unknown type is a template's, and the guess for those is float.
    return std::to_string(element ? element->bytes : 4);
  }

  std::optional<std::string> call(const Lexeme& function, Lexemes arguments) {
    if (function == "sizeof") return size_of(arguments);
    std::vector<std::string> values;
    for (const Lexemes item : items_of(arguments)) {
      const auto text = formula(item);
      if (!text) return {};
      values.push_back(*text);
    }
    const std::string name = lowered(function.text);
    if (values.size() == 2 && among(name, "min max"))
      return fmt::format("{}({}, {})", name, values[0], values[1]);
    if (values.size() == 2 && among(name, "*ceil*div* *div*ceil* *div*up* cdiv"))
      return fmt::format("ceil_div({}, {})", values[0], values[1]);
    if (values.size() != 1) return {};
    if (const std::size_t slash = values[0].rfind('/'); among(name, "ceil ceilf")) {
      if (slash != std::string::npos) {
        return fmt::format("ceil_div({}, {})", trimmed(values[0].substr(0, slash)),
                           trimmed(values[0].substr(slash + 1)));
      }
      return {};
    }
    if (name == "static_cast" || names_number_type({&function, 1})) return bracketed(values[0]);
    return {};
  }

  const Outline& outline_;
  const Bindings& bindings_;
  int budget_ = most_definitions;
};

}  // namespace

std::vector<Use> uses_of(const Outline& outline, const Declaration& function) {
  const Lexemes tokens = outline.tokens;
  std::vector<Use> uses;
  for (std::size_t place = 0; place + 1 < tokens.size(); ++place) {
    if (tokens[place] != tokens[function.name].text) continue;
    const Declaration* around = outline.declaration_at(place);
    if (around == nullptr || around == &function ||
        (around->name == place && tokens[place + 1] != "<"))
      continue;
    Use use{place};
    std::size_t at = place + 1;
    if (tokens[at] == "<") {
      use.template_arguments = items_of(inside(tokens, at));
      at = after_angles(tokens, at);
    }
    if (at < tokens.size() && tokens[at] == "<<<") {
      const std::size_t begin = ++at;
      while (at + 3 < tokens.size() && !spelled(tokens.subspan(at, 4)).starts_with(">>>")) ++at;
      use.configuration = items_of(tokens.subspan(begin, at - begin));
      at += 3;
    }
    if (at < tokens.size() && tokens[at] == "(" && around->name != place)
      use.arguments = items_of(inside(tokens, at));
    if (at > place + 1 || !use.arguments.empty()) uses.push_back(std::move(use));
  }
  return uses;
}

Lexemes definition_of(const Outline& outline, Lexemes tokens) {
  if (tokens.empty()) return {};
  const std::string& name = tokens[0].text;
  const std::size_t place = place_of(outline, tokens);
  if (const Declaration* around = outline.declaration_at(place);
      around != nullptr && around->is_function()) {
    Lexemes value = assigned_value(outline.tokens, around->body, place, name);
    if (value.empty()) value = passed_value(outline, *around, name);
    if (!value.empty()) return value;
  }
  for (const Declaration& global : outline.declarations) {
    if (!global.is_function() && std::ranges::count(global.names, name) > 0)
      return assigned_value(outline.tokens, global.begin, global.end, name);
  }
  return {};
}

std::string written_form(const Outline& outline, Lexemes tokens) {
  if (tokens.empty() || tokens.back().file != tokens[0].file || tokens.back().end < tokens[0].begin)
    return spelled(tokens);
  const std::string_view text = outline.program.files[tokens[0].file].second;
  const std::vector<Lexeme> written =
      lex(text.substr(tokens[0].begin, tokens.back().end - tokens[0].begin));
  // The tokens may be one small part of what a macro gave, as in AT_DISPATCH(...).
  return holds(written, "(") && tokens[0].begin == tokens.back().begin ? spelled(tokens)
                                                                       : spelled(written);
}

std::optional<std::string> formula_of(const Outline& outline, Lexemes expression,
                                      const Bindings& bindings) {
  return Translator(outline, bindings).formula(expression);
}

std::vector<std::string> extents_of(const Outline& outline, Lexemes expression,
                                    const Bindings& bindings) {
  return Translator(outline, bindings).extents(expression);
}

std::optional<Count> constant_of(const Outline& outline, Lexemes expression) {
  const auto value = evaluate(formula_of(outline, expression).value_or(""), {}, Dialect::Index);
  return value ? std::optional(*value) : std::nullopt;
}

}  // namespace gridlens::source
