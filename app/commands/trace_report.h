#pragma once

#include <string>

#include "core/base/json.h"
#include "core/examine/examination.h"

namespace gridlens::app {

/// What `trace --json` adds to the plan.
[[nodiscard]] Json trace_json(const Examination& examination);
[[nodiscard]] Json trials_json(std::span<const SizeTrial> trials);

/// What was traced, the totals and the verdict.
[[nodiscard]] std::string trace_text(const Examination& examination);
[[nodiscard]] std::string printed_text(const std::string& printed);
/// The table of source lines, and what the kernel printed.
[[nodiscard]] std::string lines_text(const Examination& examination);
[[nodiscard]] std::string trials_text(const std::string& axes, std::span<const SizeTrial> trials);

}  // namespace gridlens::app
