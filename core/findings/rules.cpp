#include "core/findings/rules.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/launch/grid.h"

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

Findings findings_of(const Plan& plan) {
  Findings all;
  for (const auto family : {limit_findings, speed_findings}) {
    std::ranges::move(family(plan), std::back_inserter(all));
  }
  std::ranges::stable_sort(all, {}, &Finding::severity);
  return all;
}

Settings block_settings(const Plan& plan, Dim3 block) {
  Settings settings{{"block", extent_text(block, ", ")}};
  if (!given(plan.inputs.mapping) && (block.rank() > 1) != (plan.work.kind == MappingKind::Tiled)) {
    settings.push_back({"mapping", mapping_name(plan.work.kind)});
  }
  if (given(plan.inputs.tile)) {
    const Tile thread = plan.work.thread_tile();
    settings.push_back({"tile", ""});
    settings.push_back({"thread-tile", fmt::format("{}, {}", thread.rows, thread.cols)});
  }
  return settings;
}

Fix block_fix(const Plan& plan, Dim3 block) {
  Fix fix{fmt::format("Use {} threads", extent_text(block)), block_settings(plan, block)};
  if (plan.grid_typed && !plan.buffers.empty()) fix.settings.push_back({"grid", ""});
  return fix;
}

Settings usage_settings(const Plan& plan, const Usage& usage) {
  Settings settings;
  if (usage.threads != plan.usage.threads)
    settings = block_settings(plan, resized_block(plan.work.block, usage.threads));
  const auto set_if_changed = [&](const char* field, Count Usage::* member) {
    if (usage.*member != plan.usage.*member)
      settings.push_back({field, std::to_string(usage.*member)});
  };
  set_if_changed("registers", &Usage::registers);
  set_if_changed("static-shared", &Usage::static_shared);
  set_if_changed("shared", &Usage::dynamic_shared);
  set_if_changed("barriers", &Usage::barriers);
  set_if_changed("carveout", &Usage::carveout_percent);
  if (usage.opt_in != plan.usage.opt_in) settings.push_back({"opt-in", flag_text(usage.opt_in)});
  return settings;
}

}  // namespace gridlens
