#include "ui/map/map_scene.h"

#include <algorithm>
#include <cmath>

#include "ui/map/rulers.h"
#include "ui/trace/traced.h"

namespace gridlens::ui {
namespace {

double legend_height(const QRectF& frame) {
  return legend_line_height * (frame.width() < 480 ? 3 : 2);
}

void add_overview(Scene& scene, const Theme& theme, const MapSubject& subject, const Viewport& map,
                  Count plane) {
  const auto viewport = overview_viewport(map);
  if (!viewport) return;
  scene.begin("overview");
  scene.add(Box{viewport->frame().adjusted(-2, -2, 2, 2), theme.canvas, theme.hatch, 5});
  subject.draw_overview(scene, *viewport, plane);
  add_marker(scene, theme, *viewport, plane, subject.selected_cell(), 3.5);
  const QRectF shown = viewport->rect(map.visible());
  const QPointF grow(std::max(0.0, 4 - shown.width() / 2), std::max(0.0, 4 - shown.height() / 2));
  scene.begin("overview-frame");
  scene.add(Box{shown.adjusted(-grow.x(), -grow.y(), grow.x(), grow.y()), {}, theme.accent, 1, 2});
}

void add_hover(Scene& scene, const SceneInput& input, const MapSubject& subject,
               const Viewport& map, Count plane) {
  const auto overview = overview_viewport(map);
  if (!input.pointer || !input.hovers(map.frame()) || scene.hotspot_at(*input.pointer) != nullptr ||
      (overview && input.hovers(overview->frame())))
    return;
  const Cell cell{plane, map.row_at(input.pointer->y()), map.col_at(input.pointer->x())};
  if (!map.sheet().contains(cell.col, cell.row)) return;
  const std::vector<std::string> tip = subject.describe(subject.cell_meant(map, cell));
  if (!tip.empty()) add_tip(scene, input, tip);
}

void explain_missing_map(Scene& scene, const SceneInput& input) {
  if (!follows_trace(input)) {
    explain_missing_mapping(scene, input);
  } else if (traced_or_explained(scene, input)) {
    add_notice(scene, input, "No array to show",
               "This kernel has no buffer with an element in it, and uses no shared memory.");
  }
}

}  // namespace

Viewport map_viewport(const MapSubject& subject, const ViewState& view, const QRectF& frame) {
  const Region sheet = subject.bounds(subject.shown_plane(view));
  QRectF inner = frame.adjusted(row_ruler_width(subject, sheet), subject.header_height() + 22, -10,
                                -legend_height(frame) - 8);
  inner.setSize(inner.size().expandedTo({40, 40}));
  return {inner, sheet, view.camera};
}

std::optional<Viewport> overview_viewport(const Viewport& map) {
  if (map.visible() == map.sheet()) return {};
  const double side = std::clamp(map.frame().width() / 6, 60.0, 150.0);
  const double aspect = std::clamp(ratio(map.sheet().height(), map.sheet().width()), 0.4, 1.2);
  return Viewport(
      QRectF(map.frame().right() - side - 10, map.frame().top() + 10, side, side * aspect),
      map.sheet(), {});
}

void add_marker(Scene& scene, const Theme& theme, const Viewport& viewport, Count plane,
                const std::optional<Cell>& cell, double radius) {
  if (!cell || cell->plane != plane || !viewport.visible().contains(cell->col, cell->row)) return;
  scene.begin("selection");
  scene.add(Box{QRectF(viewport.rect(*cell).center() - QPointF(radius, radius),
                       QSizeF(2 * radius, 2 * radius)),
                theme.text, theme.canvas, radius, 1.5});
}

void draw_map(Scene& scene, const SceneInput& input) {
  const auto subject = map_subject(input);
  if (!subject) {
    explain_missing_map(scene, input);
    return;
  }
  const Viewport viewport = map_viewport(*subject, input.view, input.frame);
  const Count plane = subject->shown_plane(input.view);
  std::vector<LegendEntry> legend = subject->draw(scene, viewport, plane);
  add_rulers(scene, input.theme, *subject, viewport);
  add_overview(scene, input.theme, *subject, viewport, plane);
  if (viewport.cell_width() != viewport.cell_height()) legend.push_back({"axes not to scale"});
  for (LegendEntry& entry : legend) entry.text = in_view_words(input, entry.text);
  const QRectF drawn = viewport.rect(viewport.visible()) & viewport.frame();
  const double left = std::min(viewport.frame().left() + 6, input.frame.left() + 60);
  add_legend(
      scene, input.theme,
      QRectF(left, drawn.bottom() + 10, input.frame.right() - left - 8, legend_height(input.frame)),
      legend);
  add_hover(scene, input, *subject, viewport, plane);
}

}  // namespace gridlens::ui
