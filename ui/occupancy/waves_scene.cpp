#include <fmt/format.h>

#include "ui/map/layers.h"
#include "ui/occupancy/occupancy_scenes.h"

namespace gridlens::ui {
namespace {

constexpr double wave_gap = 8;
constexpr double skipped_height = 28;

/// One wave: a column per SM, and in it a place per resident block, filled from the bottom.
void add_wave(Scene& scene, const SceneInput& input, const Waves& waves, Count wave,
              const QRectF& band, std::vector<std::string>& tip) {
  const Theme& theme = input.theme;
  const Plan& plan = input.plan;
  const Count sms = plan.gpu.sm_count;
  const Count depth = plan.occupancy.blocks_per_sm;
  const Count first = wave * waves.blocks_per_wave;
  const Count blocks = std::min(waves.blocks_per_wave, waves.blocks - first);
  const QSizeF cell(band.width() / real(sms), band.height() / real(depth));
  const auto rect_of = [&](const Region& places) {
    return QRectF(band.left() + real(places.left) * cell.width(),
                  band.bottom() - real(places.bottom) * cell.height(),
                  real(places.width()) * cell.width(), real(places.height()) * cell.height());
  };
  scene.begin("wave");
  for (const Region& places : leading_cells(blocks, sms))
    scene.add(Box{rect_of(places), sequence_colour(theme, wave, waves.count())});
  Lines borders{{}, theme.canvas};
  for (Count sm = 1; sm < sms && cell.width() >= 3; ++sm)
    borders.segments.emplace_back(band.left() + real(sm) * cell.width(), band.top(),
                                  band.left() + real(sm) * cell.width(), band.bottom());
  for (Count row = 1; row < depth && cell.height() >= 3; ++row)
    borders.segments.emplace_back(band.left(), band.top() + real(row) * cell.height(), band.right(),
                                  band.top() + real(row) * cell.height());
  scene.add(std::move(borders));
  for (const Region& places : difference({{0, 0, sms, depth}}, leading_cells(blocks, sms)))
    add_hatched(scene, theme, rect_of(places), theme.hatch);
  scene.add(Label{{band.left() - 8, band.center().y() - 7},
                  qs("wave " + grouped(wave)),
                  {theme.text, 12, true},
                  Anchor::End});
  scene.add(Label{{band.left() - 8, band.center().y() + 8},
                  qs(counted(blocks, "block")),
                  {theme.dim, 11},
                  Anchor::End});

  if (const Count at = input.view.selection ? input.view.selection->block - first : -1;
      at >= 0 && at < blocks) {
    scene.add(Box{rect_of({at % sms, at / sms, at % sms + 1, at / sms + 1}).adjusted(-1, -1, 1, 1),
                  theme.text,
                  {},
                  1});
  }
  if (!input.pointer || !input.hovers(band)) return;
  const Count sm =
      std::min(sms - 1, static_cast<Count>((input.pointer->x() - band.left()) / cell.width()));
  const Count place = std::min(depth - 1, static_cast<Count>((band.bottom() - input.pointer->y()) /
                                                             cell.height())) *
                          sms +
                      sm;
  tip = {place < blocks ? "Block " + index_text(plan.grid.index_of(first + place), plan.grid)
                        : "An empty place",
         fmt::format("wave {}, SM {}", grouped(wave), sm)};
  if (place < blocks)
    scene.hotspots.push_back({band, "block", {}, [block = first + place](ViewState& view) {
                                view.selection = Slot{block};
                              }});
}

}  // namespace

void draw_waves(Scene& scene, const SceneInput& input) {
  const Plan& plan = input.plan;
  const Theme& theme = input.theme;
  if (!plan.waves) {
    add_notice(
        scene, input, "No waves",
        "Waves need a grid, a block that fits an SM, and a GPU model with a known number of SMs.");
    return;
  }
  const Waves& waves = *plan.waves;
  const QRectF area = input.frame.adjusted(16, 6, -16, -8);
  scene.begin("verdict");
  double y =
      add_heading(scene, input, area,
                  fmt::format("{} in {}; the last is {} full", counted(waves.blocks, "block"),
                              counted(waves.count(), "wave"), percent(waves.last_fill())),
                  fmt::format("A wave is {} × {} = {}. This model takes blocks to last equally "
                              "long; a real GPU starts a block as soon as a place is free.",
                              counted(plan.gpu.sm_count, "SM"),
                              counted(plan.occupancy.blocks_per_sm, "block"),
                              grouped(waves.blocks_per_wave))) +
      32;

  const double labels =
      std::max(text_width(qs("wave " + grouped(waves.count())), {{}, 12, true}),
               text_width(qs(counted(waves.blocks_per_wave, "block")), {{}, 11})) +
      14;
  const double left = area.left() + labels;
  const double width = area.right() - left;
  Count step = 1;
  while (width * ratio(step, plan.gpu.sm_count) < 44) step *= 2;
  for (Count sm = 0;
       sm < plan.gpu.sm_count && width * ratio(plan.gpu.sm_count - sm, plan.gpu.sm_count) > 22;
       sm += step) {
    scene.add(Label{{left + width * ratio(sm, plan.gpu.sm_count), y - 10},
                    QString(sm == 0 ? "SM %1" : "%1").arg(sm),
                    {theme.dim, 11}});
  }

  const double room = area.bottom() - legend_line_height - y;
  const Count fitting = std::max<Count>(2, static_cast<Count>(room / 48));
  const Count shown = waves.count() <= fitting ? waves.count() : std::min<Count>(fitting - 1, 5);
  const Count skipped = waves.count() - shown;
  const double pitch = std::min((room - (skipped > 0 ? skipped_height : 0)) / real(shown), 130.0);
  std::vector<std::string> tip;
  for (Count i = 0; i < shown; ++i, y += pitch) {
    const bool last = i + 1 == shown;
    if (last && skipped > 0) {
      scene.add(Label{{left + width / 2, y + (skipped_height - wave_gap) / 2},
                      qs("… " + counted(skipped, "more full wave") + " …"),
                      {theme.dim},
                      Anchor::Middle});
      y += skipped_height;
    }
    add_wave(scene, input, waves, last ? waves.count() - 1 : i,
             QRectF(left, y, width, pitch - wave_gap), tip);
  }
  std::vector<LegendEntry> legend{{"a resident block", {theme.ramp(0)}},
                                  {"an empty place", {theme.hatch}, LegendEntry::Mark::Hatched}};
  if (input.view.selection) legend.push_back({"selected block", {theme.text}});
  add_legend(scene, theme, QRectF(left, y, width, legend_line_height), legend);
  if (!tip.empty()) add_tip(scene, input, tip);
}

}  // namespace gridlens::ui
