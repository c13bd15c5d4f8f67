#include <fmt/format.h>

#include "ui/scene/parts.h"
#include "ui/tiles/tile_scenes.h"

namespace gridlens::ui {
namespace {

void add_halo(Scene& scene, const SceneInput& input, const TileFrame& frame,
              const Stencil& stencil) {
  const Theme& theme = input.theme;
  const Plan& plan = input.plan;
  const Tile halo = stencil.halo;
  const Region own{halo.cols, halo.rows, halo.cols + stencil.block.cols,
                   halo.rows + stencil.block.rows};
  scene.begin("halo");
  scene.add(Box{frame.rect, theme.hue(3)});
  scene.add(Box{frame.part(own), theme.hue(0, true)});

  const Slot slot = shown_slot(input);
  const Cell cell = plan.mapping->cell_of(slot);
  const Cell corner = plan.mapping->cell_of({slot.block});
  Count row = cell.row - corner.row;
  Count col = cell.col - corner.col;
  if (plan.work.tiling) {
    // What lies beyond the tensor has no element to load.
    const Stack& stack = plan.mapping->stack();
    const Region tensor{own.left - corner.col, own.top - corner.row,
                        own.left - corner.col + stack.cols, own.top - corner.row + stack.rows};
    for (const Region& outside : difference({{0, 0, frame.tile.cols, frame.tile.rows}}, {tensor}))
      add_hatched(scene, theme, frame.part(outside), theme.hatch);
  } else {
    col += std::exchange(row, 0) * plan.mapping->stack().cols;
  }
  scene.add(frame.ruling({1, 1}, theme.canvas));
  scene.add(Box{frame.part(own), {}, theme.dim});
  scene.add(Box{frame.part({col, row, col + 2 * halo.cols + 1, row + 2 * halo.rows + 1}),
                {},
                theme.accent,
                0,
                2});
  scene.add(Box{frame.part({own.left + col, own.top + row, own.left + col + 1, own.top + row + 1}),
                theme.text});
}

/// The same halo around other tiles: the squarer and larger, the less of it there is.
void add_alternatives(Scene& scene, const SceneInput& input, const QRectF& area,
                      const Stencil& stencil) {
  const Theme& theme = input.theme;
  const std::array tiles{Tile{4, 32},  Tile{8, 32},  Tile{16, 32},
                         Tile{32, 32}, Tile{32, 64}, Tile{64, 64}};
  const auto overhead_of = [&](Tile tile) {
    return Stencil{stencil.halo, tile, stencil.element_bytes}.overhead();
  };
  scene.begin("other-tiles");
  scene.add(Label{area.topLeft() + QPointF(0, 8), "Overhead by tile", {theme.text, 12, true}});
  QRectF row(area.left(), area.top() + 20, area.width(), 26);
  for (const Tile tile : tiles) {
    if (tile == stencil.block || input.hovers(row))
      scene.add(Box{row.adjusted(-4, 1, 0, -1), theme.wash(theme.accent, 0.1), {}, 4});
    const double share =
        overhead_of(tiles.front()) > 0 ? overhead_of(tile) / overhead_of(tiles.front()) : 0;
    scene.add(Label{{row.left(), row.center().y()}, qs(tile_text(tile)), {theme.text}});
    scene.add(Box{QRectF(row.left() + 56, row.center().y() - 5, (row.width() - 112) * share, 10),
                  theme.hue(3),
                  {},
                  2});
    scene.add(Label{{row.right() - 4, row.center().y()},
                    qs(percent(overhead_of(tile))),
                    {theme.dim, 11},
                    Anchor::End});
    scene.hotspots.push_back({row, qs(tile_text(tile)),
                              Fix{"Use tiles of " + tile_text(tile),
                                  {{"tile", tile_text(tile)},
                                   {"items", std::to_string(std::max<Count>(tile.area() / 256, 1))},
                                   {"thread-tile", ""},
                                   {"global", ""}}}});
    row.translate(0, row.height());
  }
}

}  // namespace

void draw_stencil(Scene& scene, const SceneInput& input) {
  const Plan& plan = input.plan;
  if (!plan.stencil) {
    add_invitation(scene, input, "Plan a stencil",
                   "Each element needs its neighbours, so a block loads its tile and a halo around "
                   "it into shared memory.",
                   {"Plan a 5 × 5 stencil",
                    {{"kernel", ""},
                     {"mapping", "tiled"},
                     {"halo", "2"},
                     {"matmul", ""},
                     {"tile", "16, 32"},
                     {"items", "2"},
                     {"thread-tile", ""},
                     {"blocked", ""},
                     {"vector", ""},
                     {"grid", ""},
                     {"global", ""}}});
    return;
  }
  if (!plan.mapping) {
    explain_missing_mapping(scene, input);
    return;
  }
  const Stencil& stencil = *plan.stencil;
  const Theme& theme = input.theme;
  const QRectF area = input.frame.adjusted(16, 6, -16, -8);
  const Tile window{2 * stencil.halo.rows + 1, 2 * stencil.halo.cols + 1};
  const Tile loaded = stencil.loaded();
  scene.begin("heading");
  const double top =
      add_heading(scene, input, area,
                  fmt::format("A tile of {} loads {}", tile_text(stencil.block), tile_text(loaded)),
                  in_view_words(input, fmt::format("Each element reads a window of {}. The halo is "
                                                   "loaded again by the blocks next door.",
                                                   tile_text(window)))) +
      10;
  const double side = plan.work.tiling ? 190 : 0;
  const TileFrame frame = TileFrame::within(
      QRectF(QPointF(area.left(), top),
             area.bottomRight() - QPointF(side + 20, stats_height + legend_line_height + 14)),
      loaded);
  add_halo(scene, input, frame, stencil);
  if (plan.work.tiling)
    add_alternatives(scene, input, QRectF(area.right() - side, top, side, 0), stencil);
  const double below = std::max(frame.rect.bottom(), top + side * 0.93) + 8;
  add_legend(scene, theme, QRectF(area.left(), below, area.width(), legend_line_height),
             {{"tile", {theme.hue(0, true)}},
              {"halo", {theme.hue(3)}},
              {"outside the tensor", {theme.hatch}, LegendEntry::Mark::Hatched},
              {"the selected element's window", {theme.accent}, LegendEntry::Mark::Outline}});
  add_stats(scene, theme,
            QRectF(area.left(), below + legend_line_height + 6, area.width(), stats_height),
            {{"Halo overhead", percent(stencil.overhead()),
              fmt::format("{} loaded for {} computed", grouped(loaded.area()),
                          grouped(stencil.block.area()))},
             {"Loads per element", rounded(1 + stencil.overhead()),
              fmt::format("{} with no shared tile", grouped(window.area()))},
             {"Shared memory", bytes_text(stencil.shared_bytes()),
              fmt::format("{} × {} B", tile_text(loaded), stencil.element_bytes)},
             {"Occupancy", percent(plan.occupancy.fraction()),
              "limited by " + limiters_text(plan.occupancy)}});
}

}  // namespace gridlens::ui
