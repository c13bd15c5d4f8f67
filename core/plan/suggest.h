#pragma once

#include "core/plan/plan.h"

namespace gridlens {

struct Suggestion {
  Fix launch;
  std::vector<std::string> reasons;
};

/// The block, items, vector and mapping that move this tensor fastest on this GPU by a model of
/// sectors, bytes in flight and waves. A kernel keeps its mapping. It is a prediction, not a
/// timing.
[[nodiscard]] Result<Suggestion> suggest(const Document& document, const Plan& plan);

}  // namespace gridlens
