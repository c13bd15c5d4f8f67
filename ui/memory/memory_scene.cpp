#include <algorithm>

#include "core/plan/accesses.h"
#include "ui/memory/memory_scenes.h"
#include "ui/scene/parts.h"

namespace gridlens::ui {

void draw_memory(Scene& scene, const SceneInput& input) {
  const Plan& plan = input.plan;
  if (!plan.mapping) {
    explain_missing_mapping(scene, input);
    return;
  }
  const Slot slot = shown_slot(input);
  const Count element =
      plan.mapping->element_of(slot).value_or(plan.mapping->element_of({slot.block}).value_or(0));

  // The first tensor, beside the one in focus or else the next.
  std::vector<const PlannedBuffer*> buffers{plan.buffers.data()};
  if (plan.buffers.size() > 1)
    buffers.push_back(&plan.buffers[std::clamp<std::size_t>(input.view.focus.buffer, 1,
                                                            plan.buffers.size() - 1)]);

  constexpr double gap = 22;
  const QRectF area = input.frame.adjusted(16, 4, -16, -6);
  const bool two_accesses = buffers.size() > 1 && buffers.back()->strides_by_shape;
  const double warp_height = std::clamp(area.height() * (two_accesses ? 0.4 : 0.28),
                                        two_accesses ? 190.0 : 125.0, two_accesses ? 300.0 : 190.0);
  const double count = real(std::ssize(buffers));
  QRectF column(area.topLeft(), QSizeF((area.width() - gap * (count - 1)) / count,
                                       area.height() - warp_height - legend_line_height - 14));
  std::vector<std::string> tip;
  for (const PlannedBuffer* buffer : buffers) {
    std::ranges::copy(add_tensor(scene, input, column, *buffer, index_in(plan, *buffer, element)),
                      std::back_inserter(tip));
    column.translate(column.width() + gap, 0);
  }
  const Theme& theme = input.theme;
  add_legend(scene, theme,
             QRectF(area.left(), column.bottom() + 2, area.width(), legend_line_height),
             {{"a hue per row", {theme.hue(0), theme.hue(1), theme.hue(2)}},
              {"padding or hole", {theme.hatch}, LegendEntry::Mark::Hatched},
              {"shared by several elements", {theme.error}, LegendEntry::Mark::Hatched},
              {"selected", {theme.text}}});

  const double top = area.bottom() - warp_height;
  scene.begin("divider");
  scene.add(Lines{{{input.frame.left(), top - 6, input.frame.right(), top - 6}}, theme.line});
  std::vector<NamedAccess> accesses;
  for (const PlannedBuffer* buffer : buffers) {
    if (!buffer->strides_by_shape) continue;
    const WarpAccess access = warp_access(plan, *buffer, slot).value_or(WarpAccess{});
    accesses.push_back({buffer->name, access.store ? "writes" : "reads", access});
  }
  std::ranges::copy(
      add_warp(scene, input, QRectF(area.left(), top, area.width(), warp_height), accesses, slot),
      std::back_inserter(tip));
  if (!tip.empty()) add_tip(scene, input, tip);
}

}  // namespace gridlens::ui
