#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/math/operations.h"
#include "core/math/tokens.h"

namespace gridlens {

using Names = std::map<std::string, Count, std::less<>>;

/// A formula over named integers, with C's operators. It computes exactly or fails, and it can
/// call nothing outside itself.
class Expression {
 public:
  [[nodiscard]] static Result<Expression> parse(std::string_view text, Dialect dialect);

  [[nodiscard]] Result<Count> evaluate(const Names& names) const;

  /// How the numbers that could be read in two ways were read.
  [[nodiscard]] const std::vector<std::string>& readings() const { return readings_; }

 private:
  struct Node {
    enum class Kind : std::uint8_t { Number, Name, Operation, Choice };
    Kind kind = Kind::Number;
    Count value = 0;
    std::string name;
    const Operation* operation = nullptr;
    std::array<std::size_t, 3> operands{};
  };
  class Parser;

  [[nodiscard]] Result<Count> evaluate(std::size_t index, const Names& names) const;

  std::vector<Node> nodes_;
  std::size_t root_ = 0;
  std::vector<std::string> readings_;
};

[[nodiscard]] Result<Count> evaluate(std::string_view text, const Names& names = {},
                                     Dialect dialect = Dialect::Size);

}  // namespace gridlens
