#include <algorithm>

#include <fmt/format.h>

#include "core/document/built_in.h"
#include "core/plan/accesses.h"
#include "ui/map/layers.h"
#include "ui/tiles/tile_scenes.h"

namespace gridlens::ui {
namespace {

constexpr double card_gap = 6;
constexpr double narrowest_card = 92;

void add_tiled_tensor(Scene& scene, const SceneInput& input, const QRectF& room, const Slot& slot) {
  const Mapping& mapping = *input.plan.mapping;
  const Count plane = mapping.cell_of(slot).plane;
  MapContext map{input.plan, mapping, input.theme,
                 Viewport(room.adjusted(-6, -6, 6, 6), mapping.bounds(plane), {}), plane};
  add_patches(scene, map);
  add_overhang(scene, map);
  const Tile tile = input.plan.work.tiling.value_or(Tiling{}).block;
  const Cell corner = mapping.cell_of({slot.block});
  const QRectF chosen =
      map.viewport.rect({corner.col, corner.row, corner.col + tile.cols, corner.row + tile.rows});
  scene.begin("selection");
  scene.add(Box{chosen.adjusted(-2, -2, 2, 2), {}, input.theme.text, 1, 2});
  if (!input.pointer || !input.hovers(room)) return;
  if (const auto under = mapping.slot_at({plane, map.viewport.row_at(input.pointer->y()),
                                          map.viewport.col_at(input.pointer->x())})) {
    scene.hotspots.push_back(
        {room, "block", {}, [under](ViewState& view) { view.selection = under; }});
  }
}

std::string edges_text(const Plan& plan, Tile tile) {
  const Stack stack = stack_of(plan.tensor()->lengths());
  std::vector<std::string> edges;
  if (stack.rows % tile.rows != 0)
    edges.push_back(fmt::format("{} of {} rows", stack.rows % tile.rows, tile.rows));
  if (stack.cols % tile.cols != 0)
    edges.push_back(fmt::format("{} of {} columns", stack.cols % tile.cols, tile.cols));
  return edges.empty() ? "no ragged edge" : "edge tiles use " + listed(edges, "and");
}

void add_split_card(Scene& scene, const SceneInput& input, const QRectF& card, const Tiling& tiling,
                    Tile split) {
  const Theme& theme = input.theme;
  const auto text_of = [](Tile tile) { return fmt::format("{}, {}", tile.rows, tile.cols); };
  Fix fix{"Split into " + tile_text(split),
          {{"tile", text_of(tiling.block)}, {"thread-tile", text_of(split)}, {"global", ""}}};
  const auto plan = draft_plan(edited(input.document, fix.settings, {input.plan.launch}),
                               input.plan.gpu, input.plan.launch, input.plan.compiled);
  if (!plan || !plan->mapping) return;
  const bool current = split == tiling.thread;
  scene.begin("split");
  scene.add(Box{card, theme.wash(theme.accent, input.hovers(card) ? 0.1 : 0),
                current ? theme.accent : theme.line, 6, current ? 2.0 : 1.0});
  scene.hotspots.push_back({card, qs(tile_text(split)), std::move(fix)});

  std::string marks;
  if (tiling.splits.size() > 1 && split == tiling.splits.front()) marks = "tall";
  if (tiling.splits.size() > 1 && split == tiling.splits.back()) marks = "wide";
  const QRectF inner = card.adjusted(8, 5, -8, -5);
  scene.add(Label{inner.topLeft() + QPointF(0, 8), qs(tile_text(split)), {theme.text, 12, true}});
  scene.add(Label{inner.topRight() + QPointF(0, 8), qs(marks), {theme.accent, 11}, Anchor::End});
  if (inner.height() > 80) {
    const TileFrame frame = TileFrame::within(inner.adjusted(0, 21, 0, -36), tiling.block);
    scene.add(Box{frame.rect, theme.hue(0, true)});
    for (const Region& cells : cells_of_warp(*plan, 0))
      scene.add(Box{frame.part(cells), theme.hue(1)});
    for (const Region& cells : cells_of_thread(*plan, 0)) {
      const QRectF part = frame.part(cells);
      scene.add(Box{{part.topLeft(), part.size().expandedTo({1, 1})}, theme.text});
    }
  }
  SectorCost cost;
  for (const PlannedBuffer& buffer : plan->buffers) cost += sampled_cost(*plan, buffer);
  const bool good = cost.sectors <= cost.ideal + cost.requests;
  scene.add(Label{inner.bottomLeft() - QPointF(0, 22),
                  qs(rounded(ratio(cost.sectors, cost.requests)) + " sectors"),
                  {good ? theme.good : theme.warning, 12, true}});
  scene.add(Label{inner.bottomLeft() - QPointF(0, 7),
                  qs("ideally " + rounded(ratio(cost.ideal, cost.requests))),
                  {theme.dim, 11}});
}

void add_splits(Scene& scene, const SceneInput& input, QRectF area, const Tiling& tiling) {
  scene.begin("splits");
  area.setTop(
      add_heading(scene, input, area,
                  fmt::format("{} to split it, {} each", counted(std::ssize(tiling.splits), "way"),
                              counted(input.plan.work.items, "item")),
                  input.plan.work.items == 1 ? "Give a thread more items to have a choice."
                                             : "Sectors per request, sampled over all tensors.") +
      6);
  const Count fit = std::max<Count>(
      1, static_cast<Count>((area.width() + card_gap) / (narrowest_card + card_gap)));
  const Count rows = std::clamp<Count>(ceil_div(std::ssize(tiling.splits), fit), 1,
                                       std::max<Count>(1, static_cast<Count>(area.height() / 64)));
  const Count across = std::min(fit, ceil_div(std::ssize(tiling.splits), rows));
  const Count shown = std::min(std::ssize(tiling.splits), across * rows);
  const QSizeF pitch(std::min((area.width() + card_gap) / real(across), 190.0),
                     std::min((area.height() + card_gap) / real(rows), 240.0));
  for (Count i = 0; i < shown; ++i) {
    // Where they do not all fit, the tallest, the widest and an even choice between them do.
    const Tile split =
        tiling.splits[shown == 1 ? 0 : i * (std::ssize(tiling.splits) - 1) / (shown - 1)];
    const Dim3 place = Dim3{across, rows}.index_of(i);
    add_split_card(
        scene, input,
        {area.topLeft() + QPointF(real(place.x) * pitch.width(), real(place.y) * pitch.height()),
         pitch - QSizeF(card_gap, card_gap)},
        tiling, split);
  }
}

}  // namespace

void draw_tiles(Scene& scene, const SceneInput& input) {
  const Plan& plan = input.plan;
  if (!plan.work.tiling) {
    Fix fix{
        "Use the tiled mapping",
        {{"mapping", "tiled"}, {"block", "32, 8"}, {"grid", ""}, {"global", ""}, {"local", ""}}};
    if (plan.has_kernel) fix.settings.push_back({"kernel", built_in_id("tiled")});
    add_invitation(scene, input, "This launch has no tiles",
                   "In the tiled mapping each block takes a rectangle of the tensor, and each "
                   "thread a part of that.",
                   fix);
    return;
  }
  if (!plan.mapping) {
    explain_missing_mapping(scene, input);
    return;
  }
  const Tiling& tiling = *plan.work.tiling;
  const Theme& theme = input.theme;
  const Slot slot = shown_slot(input);
  const QRectF area = input.frame.adjusted(16, 6, -16, -8);
  const double height = (area.height() - legend_line_height) * 0.52;
  const QRectF left(area.topLeft(), QSizeF(area.width() * 0.44, height));
  const QRectF right(QPointF(left.right() + 22, area.top()), QPointF(area.right(), left.bottom()));
  scene.begin("headings");
  const double top =
      std::max(add_heading(scene, input, left, "Tiles of " + tile_text(tiling.block),
                           edges_text(plan, tiling.block)),
               add_heading(scene, input, right,
                           in_view_words(input, "One tile, in thread tiles of " +
                                                    tile_text(plan.work.thread_tile())),
                           plan.work.blocked || plan.work.items == 1
                               ? "contiguous"
                               : "interleaved: neighbours go to neighbouring lanes")) +
      6;
  add_tiled_tensor(scene, input, QRectF(QPointF(left.left(), top), left.bottomRight()), slot);
  add_block_tile(
      scene, input,
      TileFrame::within(QRectF(QPointF(right.left(), top), right.bottomRight()), tiling.block),
      slot);
  add_legend(scene, theme, QRectF(area.left(), left.bottom() + 6, area.width(), legend_line_height),
             {{"past the edge", {theme.hatch}, LegendEntry::Mark::Hatched},
              {in_view_words(input, "one warp"), {theme.hue(1)}},
              {in_view_words(input, "one thread"), {theme.text}}});
  add_splits(
      scene, input,
      QRectF(QPointF(area.left(), left.bottom() + legend_line_height + 12), area.bottomRight()),
      tiling);
}

}  // namespace gridlens::ui
