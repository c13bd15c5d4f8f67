#pragma once

#include "core/findings/finding.h"
#include "core/plan/plan.h"

namespace gridlens {

/// Adds what it finds in a plan, which is complete but for its findings.
using Rule = void (*)(const Plan&, Findings&);

/// What the GPU refuses to launch.
[[nodiscard]] Findings limit_findings(const Plan& plan);
/// What slows a legal launch down.
[[nodiscard]] Findings speed_findings(const Plan& plan);

/// All of the above, errors first.
[[nodiscard]] Findings findings_of(const Plan& plan);

[[nodiscard]] Findings apply_rules(const Plan& plan, std::initializer_list<Rule> rules);

/// Sets the block, and clears the inputs that would override it.
[[nodiscard]] Settings block_settings(const Plan& plan, Dim3 block);
/// "Use 384 threads". A typed grid would no longer fit the tensor, so it is computed again.
[[nodiscard]] Fix block_fix(const Plan& plan, Dim3 block);
/// The edit that gives a launch this usage.
[[nodiscard]] Settings usage_settings(const Plan& plan, const Usage& usage);

}  // namespace gridlens
