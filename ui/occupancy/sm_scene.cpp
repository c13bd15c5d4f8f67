#include <fmt/format.h>

#include "core/findings/rules.h"
#include "core/occupancy/headroom.h"
#include "core/plan/working.h"
#include "ui/occupancy/occupancy_scenes.h"
#include "ui/scene/parts.h"

namespace gridlens::ui {
namespace {

constexpr Count warp_slots_across = 8;

double add_verdict(Scene& scene, const SceneInput& input, QRectF area) {
  const Plan& plan = input.plan;
  const Occupancy& now = plan.occupancy;
  scene.begin("verdict");
  std::string advice = "The SM has no slot for another block.";
  if (now.fraction() < 1) advice += " Larger blocks would bring more warps.";
  if (const auto better = gain_a_block(plan.gpu.architecture, plan.usage)) {
    const Occupancy then = occupancy_of(plan.gpu.architecture, *better);
    advice = fmt::format("With {}, {} would fit: {} occupancy.", change_text(plan.usage, *better),
                         counted(then.blocks_per_sm, "block"), percent(then.fraction()));
    if (now.fraction() == 1) advice = "Every warp slot is taken. " + advice;
    const Fix fix{"Try it", usage_settings(plan, *better)};
    if (now.fraction() < 1)
      area.adjust(
          0, 0,
          -add_button(scene, input, {area.right() - button_width(fix), area.top() + 6}, fix) - 10,
          0);
  }
  return add_heading(scene, input, area,
                     fmt::format("{} of {} warps, limited by {}", now.warps_per_sm,
                                 now.max_warps_per_sm, limiters_text(now)),
                     advice);
}

void add_sm(Scene& scene, const SceneInput& input, const QRectF& area) {
  const Theme& theme = input.theme;
  const Occupancy& occupancy = input.plan.occupancy;
  scene.begin("sm");
  scene.add(Box{area, theme.panel, theme.line, 8});
  scene.add(Label{area.topLeft() + QPointF(10, 15),
                  qs("One SM: " + counted(occupancy.blocks_per_sm, "block") + " of " +
                     counted(occupancy.warps_per_block, "warp")),
                  {theme.text, 12, true}});
  const QRectF slots_area = area.adjusted(9, 29, -7, -7);
  const QSizeF pitch(
      slots_area.width() / warp_slots_across,
      slots_area.height() / real(ceil_div(occupancy.max_warps_per_sm, warp_slots_across)));
  Numerals numbers{{}, {theme.text, pitch.height() > 26 ? 12 : 10}};
  for (Count slot = 0; slot < occupancy.max_warps_per_sm; ++slot) {
    const QPointF corner(real(slot % warp_slots_across) * pitch.width(),
                         real(slot / warp_slots_across) * pitch.height());
    const QRectF rect(slots_area.topLeft() + corner, pitch - QSizeF(2, 2));
    if (slot >= occupancy.warps_per_sm) {
      scene.add(Box{rect, theme.canvas, theme.line, 2});
      continue;
    }
    const Count block = slot / occupancy.warps_per_block;
    const Count lanes = std::min(
        warp_size, input.plan.usage.threads - slot % occupancy.warps_per_block * warp_size);
    scene.add(Box{rect, theme.hue(block), {}, 2});
    if (lanes < warp_size)
      add_hatched(scene, theme, rect.adjusted(rect.width() * ratio(lanes, warp_size), 0, 0, 0),
                  theme.hatch);
    numbers.items.emplace_back(rect.center(), QString::number(block));
  }
  scene.add(std::move(numbers));
}

std::string amount_text(const Share& share, Count blocks) {
  const Count taken = blocks * share.allocated;
  if (share.resource == Resource::SharedMemory)
    return fmt::format("{} of {}", bytes_text(taken), bytes_text(share.capacity));
  const Count unit = share.resource == Resource::Warps ? warp_size : 1;
  return fmt::format("{} of {}", grouped(taken / unit), grouped(share.capacity / unit));
}

void add_bar(Scene& scene, const SceneInput& input, const QRectF& row, const Share& share) {
  const Theme& theme = input.theme;
  const Count blocks = input.plan.occupancy.blocks_per_sm;
  const bool limits = share.blocks == blocks;
  QString name = qs(resource_name(share.resource));
  name[0] = name[0].toUpper();
  const TextStyle name_style{theme.text, 12, limits};
  const double y = row.top() + 8;
  scene.add(Label{{row.left(), y}, name, name_style});
  scene.add(Label{{row.left() + text_width(name, name_style) + 8, y},
                  qs(amount_text(share, blocks)),
                  {theme.dim, 11}});
  const std::string allows =
      share.blocks == unlimited
          ? "no limit"
          : fmt::format("{} {}", limits ? "limits to" : "allows", share.blocks);
  scene.add(Label{
      {row.right(), y}, qs(allows), {limits ? theme.accent : theme.dim, 11, limits}, Anchor::End});

  const QRectF bar(row.left(), row.top() + 18, row.width(),
                   std::clamp(row.height() - 26, 8.0, 22.0));
  scene.add(Box{bar, theme.panel, theme.line});
  const double unit = bar.width() * ratio(1, share.capacity);
  for (Count block = 0; block < blocks; ++block) {
    const QRectF whole(bar.left() + real(block * share.allocated) * unit, bar.top(),
                       real(share.allocated) * unit, bar.height());
    if (share.needed < share.allocated) add_hatched(scene, theme, whole, theme.hatch);
    scene.add(Box{QRectF(whole.topLeft(), QSizeF(real(share.needed) * unit, bar.height())),
                  theme.hue(block)});
  }
}

}  // namespace

void draw_occupancy(Scene& scene, const SceneInput& input) {
  const Theme& theme = input.theme;
  const QRectF area = input.frame.adjusted(16, 6, -16, -8);
  const double top = add_verdict(scene, input, area) + 10;
  const double height = std::min((area.bottom() - top - 28) * 0.57, 380.0);
  const double sm_width = std::min(area.width() * 0.38, height * 1.25);
  add_sm(scene, input, QRectF(area.left(), top, sm_width, height));

  std::vector<Share> shares(input.plan.occupancy.shares.begin(), input.plan.occupancy.shares.end());
  if (input.plan.gpu.architecture.barriers_per_sm == 0) shares.pop_back();
  QRectF row(area.left() + sm_width + 18, top, area.width() - sm_width - 18,
             (height + 4) / real(std::ssize(shares)));
  std::optional<Resource> hovered;
  scene.begin("resources");
  for (const Share& share : shares) {
    add_bar(scene, input, row, share);
    if (input.hovers(row)) hovered = share.resource;
    row.translate(0, row.height());
  }
  add_legend(scene, theme, QRectF(area.left(), top + height + 5, area.width(), legend_line_height),
             {{"used: a colour and a number per block", {theme.hue(0), theme.hue(1), theme.hue(2)}},
              {"lost to rounding or reserved", {theme.hatch}, LegendEntry::Mark::Hatched},
              {"free", {theme.line}, LegendEntry::Mark::Outline}});
  add_sweeps(scene, input, QRectF(QPointF(area.left(), top + height + 34), area.bottomRight()));
  if (hovered)
    add_tip(
        scene, input,
        {"Blocks by " + std::string(resource_name(*hovered)), share_working(input.plan, *hovered)});
}

}  // namespace gridlens::ui
