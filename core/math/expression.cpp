#include "core/math/expression.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/base/text.h"

namespace gridlens {
namespace {

constexpr int max_formula_depth = 100;

/// Casts and conversions that pasted code wraps around a number. They change nothing here.
bool is_integer_type(std::string_view name) {
  constexpr auto types =
      std::to_array<std::string_view>({"int", "long", "unsigned", "size_t", "int32_t", "int64_t",
                                       "uint32_t", "uint64_t", "int32", "int64"});
  return std::ranges::find(types, name) != types.end();
}

std::unexpected<Error> unknown_name(const std::string& name, const Names& names) {
  std::vector<std::string> known;
  for (const auto& entry : names) known.push_back(entry.first);
  const std::string hint = known.size() < 2 ? ""
                                            : fmt::format(" Names here include {}.",
                                                          listed(nearest(name, known, 3), "and"));
  return bad_input(
      fmt::format("{} is neither a number nor a known name.{}", in_quotes(name), hint));
}

}  // namespace

class Expression::Parser {
 public:
  explicit Parser(std::vector<Token> tokens) : tokens_(std::move(tokens)) {}

  Result<Expression> run() && {
    if (peek().kind == Token::Kind::End) return bad_input("A number or a formula is missing.");
    ASSIGN_OR_RETURN(result_.root_, formula(0));
    if (peek().kind != Token::Kind::End) return expected("an operator");
    return std::move(result_);
  }

 private:
  [[nodiscard]] const Token& peek(std::size_t ahead = 0) const {
    return tokens_[std::min(at_ + ahead, tokens_.size() - 1)];
  }
  bool take(std::string_view text) {
    if (peek().text != text) return false;
    ++at_;
    return true;
  }
  [[nodiscard]] std::unexpected<Error> expected(std::string_view what) const {
    if (peek().kind == Token::Kind::End) {
      return bad_input(
          fmt::format("Expected {} after {}.", what, in_quotes(tokens_[at_ - 1].text)));
    }
    return bad_input(fmt::format("Expected {} before {}.", what, in_quotes(peek().text)));
  }

  std::size_t add(Node node) {
    result_.nodes_.push_back(std::move(node));
    return result_.nodes_.size() - 1;
  }
  std::size_t constant(Count value) { return add({.value = value}); }
  std::size_t choice(std::size_t condition, std::size_t yes, std::size_t no) {
    return add({.kind = Node::Kind::Choice, .operands = {condition, yes, no}});
  }
  std::size_t combine(std::string_view name, std::size_t a, std::size_t b) {
    // Logical operators skip their right side, so `n != 0 && m % n == 0` is safe.
    if (name == "&&" || name == "and") return choice(a, combine("!=", b, constant(0)), constant(0));
    if (name == "||" || name == "or") return choice(a, constant(1), combine("!=", b, constant(0)));
    return add(
        {.kind = Node::Kind::Operation, .operation = find_operation(name), .operands = {a, b, 0}});
  }

  Result<std::size_t> formula(int least_precedence) {
    if (++depth_ > max_formula_depth) {
      return bad_input(fmt::format("A formula may be nested at most {} deep.", max_formula_depth));
    }
    ASSIGN_OR_RETURN(std::size_t left, operand());
    for (const Operation* operation = nullptr;
         (operation = find_operation(peek().text)) != nullptr &&
         operation->precedence > least_precedence;) {
      ++at_;
      const int right_associative = operation->name == "**" ? 1 : 0;
      ASSIGN_OR_RETURN(const std::size_t right, formula(operation->precedence - right_associative));
      left = combine(operation->name, left, right);
    }
    if (least_precedence == 0 && take("?")) {
      ASSIGN_OR_RETURN(const std::size_t yes, formula(0));
      if (!take(":")) return expected("\":\"");
      ASSIGN_OR_RETURN(const std::size_t no, formula(0));
      left = choice(left, yes, no);
    }
    --depth_;
    return left;
  }

  Result<std::size_t> prefixed(std::string_view operation, Count left, int precedence) {
    ASSIGN_OR_RETURN(const std::size_t value, formula(precedence));
    return combine(operation, constant(left), value);
  }

  Result<std::size_t> operand() {
    if (take("+")) return formula(prefix_precedence);
    if (take("-")) return prefixed("-", 0, prefix_precedence);
    if (take("~")) return prefixed("-", -1, prefix_precedence);
    if (take("!")) return prefixed("==", 0, prefix_precedence);
    if (take("not")) return prefixed("==", 0, comparison_precedence - 1);
    if (take("(")) return bracketed();
    const Token token = peek();
    if (token.kind == Token::Kind::Number) {
      ++at_;
      if (!token.reading.empty()) result_.readings_.push_back(token.reading);
      return constant(token.value);
    }
    if (token.kind != Token::Kind::Name) return expected("a number");
    ++at_;
    if (take("(")) return call(token.text);
    return add({.kind = Node::Kind::Name, .name = token.text});
  }

  Result<std::size_t> bracketed() {
    std::size_t type_words = 0;
    while (is_integer_type(peek(type_words).text)) ++type_words;
    if (type_words > 0 && peek(type_words).text == ")") {
      at_ += type_words + 1;
      return formula(prefix_precedence);
    }
    ASSIGN_OR_RETURN(const std::size_t inner, formula(0));
    if (!take(")")) return expected("\")\"");
    return inner;
  }

  Result<std::size_t> call(const std::string& qualified) {
    const std::string name = qualified.substr(qualified.rfind('.') + 1);  // As in `triton.cdiv`.
    if (is_integer_type(name)) return bracketed();
    const Operation* function = find_operation(name);
    if (function == nullptr || function->precedence != 0) {
      return bad_input(
          fmt::format("{} is not a function. Use ceil_div, round_up, min, max, gcd or pow.",
                      in_quotes(qualified)));
    }
    ASSIGN_OR_RETURN(std::size_t value, formula(0));
    if (!take(",")) return expected("a second argument");
    do {
      ASSIGN_OR_RETURN(const std::size_t next, formula(0));
      value = combine(name, value, next);
    } while ((name == "min" || name == "max") && take(","));
    if (!take(")")) return expected("\")\"");
    return value;
  }

  std::vector<Token> tokens_;
  std::size_t at_ = 0;
  int depth_ = 0;
  Expression result_;
};

Result<Expression> Expression::parse(std::string_view text, Dialect dialect) {
  ASSIGN_OR_RETURN(auto tokens, tokenize(text, dialect));
  return Parser(std::move(tokens)).run();
}

Result<Count> Expression::evaluate(const Names& names) const { return evaluate(root_, names); }

Result<Count> Expression::evaluate(std::size_t index, const Names& names) const {
  const Node& node = nodes_[index];
  if (node.kind == Node::Kind::Number) return node.value;
  if (node.kind == Node::Kind::Name) {
    const auto found = names.find(node.name);
    if (found == names.end()) return unknown_name(node.name, names);
    return found->second;
  }
  ASSIGN_OR_RETURN(const Count first, evaluate(node.operands[0], names));
  if (node.kind == Node::Kind::Choice) return evaluate(node.operands[first != 0 ? 1 : 2], names);
  ASSIGN_OR_RETURN(const Count second, evaluate(node.operands[1], names));
  return node.operation->apply(first, second);
}

Result<Count> evaluate(std::string_view text, const Names& names, Dialect dialect) {
  ASSIGN_OR_RETURN(const Expression expression, Expression::parse(text, dialect));
  return expression.evaluate(names);
}

}  // namespace gridlens
