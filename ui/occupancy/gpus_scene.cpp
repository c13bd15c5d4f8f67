#include <fmt/format.h>

#include "core/findings/rules.h"
#include "core/hardware/catalogue.h"
#include "ui/occupancy/occupancy_scenes.h"
#include "ui/scene/parts.h"

namespace gridlens::ui {
namespace {

constexpr double name_column = 0.01;
constexpr double bar_column = 0.31;
constexpr double waves_column = 0.78;

/// The document's own GPU, then the chosen ones.
std::vector<Plan> compared_plans(const SceneInput& input) {
  std::vector<Plan> plans{input.plan};
  for (const std::string& name : input.view.compared_gpus) {
    const auto gpu = find_gpu(name);
    if (!gpu || gpu->alias == input.plan.gpu.alias) continue;
    if (auto plan = draft_plan(input.document, *gpu, input.plan.launch, input.plan.compiled))
      plans.push_back(*std::move(plan));
  }
  return plans;
}

void add_gpu_row(Scene& scene, const SceneInput& input, const QRectF& row, const Plan& plan,
                 bool current) {
  const Theme& theme = input.theme;
  const bool roomy = row.height() >= 38;
  const auto cell = [&](double from, double to, const std::string& text, const std::string& detail,
                        const TextStyle& style) {
    const double x = row.left() + from * row.width();
    const double width = (to - from) * row.width() - 8;
    const TextStyle dim{theme.dim, 11};
    scene.add(
        Label{{x, row.center().y() - (roomy ? 8 : 0)}, elided(qs(text), style, width), style});
    if (roomy) scene.add(Label{{x, row.center().y() + 9}, elided(qs(detail), dim, width), dim});
  };
  scene.begin("gpu");
  if (current || input.hovers(row))
    scene.add(Box{row, theme.wash(theme.accent, current ? 0.1 : 0.05), {}, 5});
  if (!current)
    scene.hotspots.push_back(
        {row, qs(plan.gpu.alias), Fix{plan.gpu.name, {{"gpu", plan.gpu.alias}}}});
  cell(name_column, bar_column, display_name(plan.gpu),
       fmt::format("{}, {}", capability_text(plan.gpu.architecture.capability),
                   counted(plan.gpu.sm_count, "SM")),
       {theme.text, 12, true});

  const Findings refusals = limit_findings(plan);
  if (has_error(refusals)) {
    cell(bar_column, 1, "Refused: " + lowered(refusals.front().title), refusals.front().message,
         {theme.error, 12, true});
    return;
  }
  const Occupancy& occupancy = plan.occupancy;
  cell(bar_column, waves_column, percent(occupancy.fraction()),
       fmt::format("{} per SM, limited by {}", counted(occupancy.blocks_per_sm, "block"),
                   limiters_text(occupancy)),
       {theme.text, 12, true});
  const QRectF bar(row.left() + bar_column * row.width() + 46, row.center().y() - (roomy ? 13 : 5),
                   (waves_column - bar_column) * row.width() - 66, 10);
  scene.add(Box{bar, theme.wash(theme.hatch, 0.25), {}, 2});
  scene.add(Box{QRectF(bar.topLeft(), QSizeF(bar.width() * occupancy.fraction(), bar.height())),
                theme.accent,
                {},
                2});
  if (plan.waves)
    cell(waves_column, 1, rounded(plan.waves->fractional()),
         "the last is " + percent(plan.waves->last_fill()) + " full", {theme.text, 12, true});
}

}  // namespace

void draw_gpus(Scene& scene, const SceneInput& input) {
  const QRectF area = input.frame.adjusted(16, 6, -16, -8);
  const Usage& usage = input.plan.usage;
  scene.begin("verdict");
  const double top =
      add_heading(scene, input, area, "The same launch on other GPUs",
                  fmt::format("{}, {} and {} of shared memory on each. The compiler may choose "
                              "other registers for another architecture.",
                              counted(usage.threads, "thread"),
                              counted(usage.registers, "register"), bytes_text(usage.shared()))) +
      30;
  for (const auto& [position, title] :
       {std::pair{name_column, "GPU"}, {bar_column, "Occupancy"}, {waves_column, "Waves"}}) {
    scene.add(Label{
        {area.left() + position * area.width(), top - 11}, title, {input.theme.dim, 11, true}});
  }
  const std::vector<Plan> plans = compared_plans(input);
  QRectF row(area.left(), top, area.width(),
             std::clamp((area.bottom() - top) / real(std::ssize(plans)), 16.0, 54.0));
  for (const Plan& plan : plans) {
    if (&plan != &plans.back() && row.bottom() + row.height() > area.bottom() + 1) {
      scene.add(Label{{row.left() + 6, row.center().y()},
                      QString("%1 more do not fit").arg(&plans.back() - &plan + 1),
                      {input.theme.dim}});
      break;
    }
    add_gpu_row(scene, input, row, plan, &plan == &plans.front());
    row.translate(0, row.height());
  }
}

}  // namespace gridlens::ui
