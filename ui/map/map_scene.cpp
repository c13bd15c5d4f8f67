#include "ui/map/map_scene.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/plan/target.h"
#include "ui/map/layers.h"

namespace gridlens::ui {
namespace {

double legend_height(const QRectF& frame) {
  return legend_line_height * (frame.width() < 480 ? 3 : 2);
}

void add_marker(Scene& scene, const MapContext& map, double radius) {
  if (!map.selection) return;
  const Cell cell = map.mapping.cell_of(*map.selection);
  if (cell.plane != map.plane || !map.viewport.visible().contains(cell.col, cell.row)) return;
  const QPointF centre =
      map.viewport.rect({cell.col, cell.row, cell.col + 1, cell.row + 1}).center();
  scene.begin("selection");
  scene.add(Box{QRectF(centre - QPointF(radius, radius), QSizeF(2 * radius, 2 * radius)),
                map.theme.text, map.theme.canvas, radius, 1.5});
}

void add_overview(Scene& scene, const MapContext& map) {
  const auto viewport = overview_viewport(map.viewport);
  if (!viewport) return;
  MapContext small{map.plan,  map.mapping,   map.theme,    *viewport,
                   map.plane, map.colouring, map.selection};
  scene.begin("overview");
  scene.add(Box{viewport->frame().adjusted(-2, -2, 2, 2), map.theme.canvas, map.theme.hatch, 5});
  for (const Region& region : map.mapping.body(map.plane))
    scene.add(Box{viewport->rect(region), map.theme.hue(0, true)});
  add_overhang(scene, small);
  add_marker(scene, small, 3.5);
  const QRectF shown = viewport->rect(map.viewport.visible());
  const QPointF grow(std::max(0.0, 4 - shown.width() / 2), std::max(0.0, 4 - shown.height() / 2));
  scene.begin("overview-frame");
  scene.add(
      Box{shown.adjusted(-grow.x(), -grow.y(), grow.x(), grow.y()), {}, map.theme.accent, 1, 2});
}

void add_notes(MapContext& map) {
  const Axes& lengths = map.plan.tensor()->lengths();
  const Plan& plan = map.plan;
  if (plan.work.items > 1 || given(plan.inputs.items_for)) {
    std::string items =
        counted(plan.work.items, "item") + (plan.work.blocked || plan.work.items == plan.work.vector
                                                ? " per thread, blocked"
                                                : " per thread, striped");
    if (plan.work.vector > 1) items += fmt::format(", in vectors of {}", plan.work.vector);
    if (given(plan.inputs.items_for) && given(plan.inputs.items))
      items += ", scaled from " + plan.inputs.items;
    map.legend.push_back({items});
  }
  if (plan.scratch_bytes > 0)
    map.legend.push_back(
        {fmt::format("scratch: {} per block, {} in all", bytes_text(plan.usage.shared()),
                     bytes_text(plan.scratch_bytes))});
  if (map.mapping.wrapped())
    map.legend.push_back({"wrapped into rows of " + grouped(map.mapping.stack().cols)});
  if (map.plane >= map.mapping.stack().planes) {
    map.legend.push_back({"this slice lies past the tensor's end"});
  } else if (lengths.size() > 2) {
    map.legend.push_back({fmt::format(
        "slice [{}, :, :]",
        joined(unravel(map.plane, std::span(lengths).first(lengths.size() - 2)), ", "))});
  }
  if (map.plan.idle_threads() > 0 &&
      difference(map.mapping.reach(map.plane), map.mapping.body(map.plane)).empty()) {
    map.legend.push_back(
        {"the idle threads are in the last slice", {map.theme.hatch}, LegendEntry::Mark::Hatched});
  }
  if (map.viewport.cell_width() != map.viewport.cell_height())
    map.legend.push_back({"axes not to scale"});
}

void add_hover(Scene& scene, const SceneInput& input, const MapContext& map) {
  const auto overview = overview_viewport(map.viewport);
  if (!input.pointer || !input.hovers(map.viewport.frame()) ||
      (overview && input.hovers(overview->frame())))
    return;
  const Cell cell{map.plane, map.viewport.row_at(input.pointer->y()),
                  map.viewport.col_at(input.pointer->x())};
  const auto slot = map.mapping.slot_at(cell);
  const std::string element = element_label(map.plan, cell);
  if (!map.viewport.sheet().contains(cell.col, cell.row) || (!slot && element.empty())) return;
  std::string owner = "no thread reaches it";
  if (slot) {
    const Dim3 block = map.plan.work.block;
    owner = fmt::format("block {}, warp {}, thread {}",
                        index_text(map.plan.grid.index_of(slot->block), map.plan.grid),
                        slot->warp(), index_text(block.index_of(slot->thread), block));
  }
  add_tip(scene, input,
          {element.empty() ? "Idle" : "Element " + element, in_view_words(input, owner)});
}

}  // namespace

const std::vector<std::string>& colouring_names() {
  static const std::vector<std::string> names{"block", "warp", "wave", "pass"};
  return names;
}

Count shown_plane(const Plan& plan, const ViewState& view) {
  return std::clamp<Count>(view.plane, 0, plan.mapping->sheets() - 1);
}

Viewport map_viewport(const Plan& plan, const ViewState& view, const QRectF& frame) {
  const Region sheet = plan.mapping->bounds(shown_plane(plan, view));
  const double ruler = std::ceil(text_width(widest_row_label(*plan.mapping, sheet), {{}, 11})) + 16;
  QRectF inner = frame.adjusted(ruler, 22, -10, -legend_height(frame) - 8);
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

void draw_map(Scene& scene, const SceneInput& input) {
  const Plan& plan = input.plan;
  if (!plan.mapping) {
    explain_missing_mapping(scene, input);
    return;
  }
  const auto colouring =
      choose("colour", input.view.colouring, colouring_names()).value_or(0).value_or(0);
  MapContext map{plan,
                 *plan.mapping,
                 input.theme,
                 map_viewport(plan, input.view, input.frame),
                 shown_plane(plan, input.view),
                 static_cast<Colouring>(colouring)};
  map.words = vocabulary_named(input.view.words);
  if (input.view.selection && plan.holds(*input.view.selection))
    map.selection = input.view.selection;

  if (map.shows_threads()) {
    add_cells(scene, map);
    add_block_marks(scene, map);
  } else {
    add_patches(scene, map);
    add_overhang(scene, map);
    add_block_marks(scene, map);
    add_marker(scene, map, 5);
  }
  add_rulers(scene, map);
  add_overview(scene, map);
  add_notes(map);
  for (LegendEntry& entry : map.legend) entry.text = in_view_words(input, entry.text);
  const QRectF drawn = map.viewport.rect(map.viewport.visible()) & map.viewport.frame();
  const double left = std::min(map.viewport.frame().left() + 6, input.frame.left() + 60);
  add_legend(
      scene, input.theme,
      QRectF(left, drawn.bottom() + 10, input.frame.right() - left - 8, legend_height(input.frame)),
      map.legend);
  add_hover(scene, input, map);
}

}  // namespace gridlens::ui
