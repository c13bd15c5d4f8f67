#include <algorithm>

#include <fmt/format.h>

#include "app/commands/report.h"
#include "core/plan/working.h"

namespace gridlens::app {
namespace {

/// Quotes a value unless every shell reads it as it stands.
std::string shell_word(const std::string& value) {
  const std::string word = replaced(value, ", ", ",");
  const auto plain = [](char c) {
    return is_letter(c) || is_digit(c) || c == ',' || c == '-' || c == '.';
  };
  return std::ranges::all_of(word, plain) ? word : "'" + replaced(word, "'", "'\\''") + "'";
}

std::string options_text(const Settings& settings) {
  std::vector<std::string> parts;
  for (const auto& [field, value] : settings) {
    if (value.empty()) {
      parts.push_back("no --" + field);
    } else {
      parts.push_back(value == flag_text(true) ? "--" + field
                                               : fmt::format("--{} {}", field, shell_word(value)));
    }
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string tensor_line(const PlannedBuffer& buffer) {
  const Tensor& tensor = buffer.tensor;
  return report_line(
      "Tensor " + buffer.name,
      fmt::format("{} {}, strides ({}), {}, span {} ({})", shape_text(tensor.lengths()),
                  buffer.type.name, joined(tensor.strides(), ", "),
                  counted(tensor.elements(), "element"), grouped(tensor.span()),
                  bytes_text(buffer.span_bytes())));
}

std::string mapping_line(const Plan& plan) {
  std::string text = fmt::format("{}, {} per thread", mapping_name(plan.work.kind),
                                 counted(plan.work.items, "item"));
  if (plan.mapping && plan.mapping->passes() > 1)
    text += " in each of " + counted(plan.mapping->passes(), "pass");
  if (plan.work.kind == MappingKind::Row)
    text += plan.row_per_warp ? ", a warp per row" : ", a block per row";
  if (const auto& tiling = plan.work.tiling; tiling && tiling->thread) {
    text += fmt::format(", tile {} in thread tiles of {}", tile_text(tiling->block),
                        tile_text(*tiling->thread));
  }
  return report_line("Mapping", text);
}

}  // namespace

std::string report_line(std::string_view label, std::string_view text) {
  return fmt::format("{:<13} {}\n", label, text);
}

std::string findings_text(const Findings& findings) {
  std::string text;
  for (const Finding& finding : findings) {
    text += fmt::format("\n{}: {}\n  {}\n", severity_name(finding.severity), finding.code,
                        finding.message);
    for (const Fix& fix : finding.fixes)
      text += fmt::format("  Fix: {} ({})\n", fix.label, options_text(fix.settings));
  }
  return text;
}

std::string plan_text(const Plan& plan) {
  std::string text = report_line(
      "GPU", fmt::format("{}, compute capability {}{}", plan.gpu.name,
                         capability_text(plan.gpu.architecture.capability),
                         plan.gpu.sm_count > 0 ? ", " + counted(plan.gpu.sm_count, "SM") : ""));
  for (const PlannedBuffer& buffer : plan.buffers) text += tensor_line(buffer);
  for (const Reading& reading : plan.readings) text += report_line("Reading", reading.text);
  if (plan.tensor() != nullptr) text += mapping_line(plan);
  text +=
      report_line("Resources", fmt::format("{} ({}), {} of shared memory",
                                           counted(plan.usage.registers, "register"),
                                           register_source(plan), bytes_text(plan.usage.shared())));
  for (const Figure& figure : headline_figures(plan))
    text += report_line(figure.label, fmt::format("{} ({})", figure.value, figure.detail));
  return text;
}

}  // namespace gridlens::app
