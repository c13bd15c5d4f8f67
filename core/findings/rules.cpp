#include "core/findings/rules.h"

#include <algorithm>
#include <utility>

namespace gridlens {

std::string_view severity_name(Severity severity) {
  constexpr std::array<std::string_view, 3> names{"error", "warning", "note"};
  return names.at(static_cast<std::size_t>(severity));
}

bool has_error(const Findings& findings) {
  return std::ranges::find(findings, Severity::Error, &Finding::severity) != findings.end();
}

Findings apply_rules(const Plan& plan, std::initializer_list<Rule> rules) {
  Findings findings;
  for (const Rule rule : rules) rule(plan, findings);
  return findings;
}

Findings findings_of(const Plan& plan, const std::function<Result<Plan>(const Fix&)>& plan_after) {
  Findings all;
  const bool refused = has_error(limit_findings(plan));
  for (const auto family : {limit_findings, coverage_findings, layout_findings, speed_findings}) {
    // The speed of a launch that does not start is beside the point.
    if (refused && family == speed_findings) break;
    for (Finding& finding : family(plan)) {
      const auto works = [&](const Fix& fix) {
        // An own kernel may rely on its block, so speed alone is no reason to change that.
        if (plan.own_kernel && family == speed_findings &&
            std::ranges::count(fix.settings, "block", &Setting::field) > 0)
          return false;
        const auto after = plan_after(fix);
        if (!after) return false;
        const Findings left = family(*after);
        const bool breaks =
            !refused && finding.severity != Severity::Error &&
            (has_error(limit_findings(*after)) ||
             (plan.work.tileable() && !after->work.tileable()) ||
             (has_error(layout_findings(*after)) && !has_error(layout_findings(plan))));
        return !breaks && std::ranges::none_of(left, [&](const Finding& other) {
          return other.code == finding.code && other.title == finding.title;
        });
      };
      for (Fix& fix : std::exchange(finding.fixes, {})) {
        if (finding.fixes.size() < most_fixes && works(fix))
          finding.fixes.push_back(std::move(fix));
      }
      all.push_back(std::move(finding));
    }
  }
  std::ranges::stable_sort(all, {}, &Finding::severity);
  return all;
}

}  // namespace gridlens
