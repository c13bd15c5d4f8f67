#pragma once

#include <string>
#include <vector>

#include "core/plan/plan.h"

namespace gridlens {

/// A launch's kernel in no particular language. Formulas use C's operators on values that are never
/// negative before a division, with `block_x` to `thread_z` for the hardware's indices.
struct Recipe {
  struct Pointer {
    std::string name;  ///< A legal identifier in every language.
    ElementType type;
    bool written = false;
  };
  struct Loop {
    std::string name;
    Count count = 0;
  };
  /// `target = source`, or `target += 1` if there is no source.
  struct Statement {
    std::size_t pointer = 0;
    std::string target;
    std::size_t source_pointer = 0;
    std::string source;
  };

  std::string summary;
  bool empty = false;  ///< Nothing may be launched.
  bool wide = false;   ///< Indices need 64 bits.
  Dim3 grid;
  Dim3 block;
  Count shared_bytes = 0;
  bool opt_in = false;
  std::optional<Count> carveout_percent;

  std::vector<Pointer> pointers;
  std::vector<std::string> ids;  ///< The hardware's indices that the formulas use.
  std::vector<Assignment> before_loops;
  std::vector<Loop> loops;
  std::vector<Assignment> in_loops;
  std::vector<std::string> guards;
  std::vector<Assignment> offsets;
  std::vector<Statement> statements;  ///< Stand-ins for the user's own work.
};

[[nodiscard]] Result<Recipe> recipe_for(const Plan& plan);

/// The axis of an id: 1 for `block_y`.
[[nodiscard]] inline std::size_t axis_of_id(const std::string& id) {
  return static_cast<std::size_t>(id.back() - 'x');
}

}  // namespace gridlens
