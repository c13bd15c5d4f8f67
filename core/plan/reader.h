#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/math/dim3.h"
#include "core/math/expression.h"

namespace gridlens {

/// How the text of a field was read, where another reading was possible.
struct Reading {
  std::string field;
  std::string text;
};

struct Bounds {
  Count least = -max_count;
  Count most = max_count;
};

/// Evaluates the texts of fields over the names defined so far. Every error names its field.
class Reader {
 public:
  Names names;
  std::vector<Reading> readings;

  [[nodiscard]] Result<Count> number(std::string_view field, std::string_view text, Bounds bounds,
                                     Dialect dialect = Dialect::Size);
  /// `otherwise` if the text is blank.
  [[nodiscard]] Result<Count> number_or(Count otherwise, std::string_view field,
                                        std::string_view text, Bounds bounds,
                                        Dialect dialect = Dialect::Size);
  [[nodiscard]] Result<std::vector<Count>> list(std::string_view field, std::string_view text,
                                                Bounds bounds = {});
  /// One to three extents, none negative.
  [[nodiscard]] Result<Dim3> dim3(std::string_view field, std::string_view text);

  /// Defines a name unless the document has done so itself.
  void offer(const std::string& name, Count value) { names.emplace(name, value); }
};

[[nodiscard]] inline bool given(std::string_view text) { return !trimmed(text).empty(); }

/// The position of the text among the choices, whatever its letter case; none if it is blank.
[[nodiscard]] Result<std::optional<std::size_t>> choose(std::string_view field,
                                                        std::string_view text,
                                                        const std::vector<std::string>& choices);

}  // namespace gridlens
