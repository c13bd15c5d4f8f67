#include <algorithm>

#include <fmt/format.h>

#include "core/plan/shared_memory.h"
#include "ui/memory/memory_scenes.h"
#include "ui/scene/parts.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/field_widgets.h"

namespace gridlens::ui {
namespace {

constexpr Count most_shown = 64;

std::vector<std::string> add_tile(Scene& scene, const SceneInput& input, const QRectF& area) {
  const SharedTile& tile = input.plan.shared_tile;
  const Theme& theme = input.theme;
  const Count rows = std::min(tile.tile.rows, most_shown);
  const Count cols = std::min(tile.pitch(), most_shown + 8);
  const double side =
      std::min({area.width() / real(cols), (area.height() - 18) / real(rows), 34.0});
  const auto rect_of = [&](Count row, Count col) {
    return QRectF(area.left() + real(col) * side, area.top() + 18 + real(row) * side, side, side);
  };
  scene.begin("tile");
  const bool cut = rows < tile.tile.rows || cols < tile.pitch();
  scene.add(Label{
      area.topLeft() + QPointF(0, 7),
      qs(fmt::format("{} of {}, {}{}", tile_text(tile.tile), counted(tile.element_bytes, "byte"),
                     bytes_text(tile.bytes()), cut ? " (top left shown)" : "")),
      {theme.text, 12, true}});
  std::vector<std::string> tip;
  Numerals banks{{}, {theme.text, side >= 20 ? 10 : 8}};
  for (Count row = 0; row < rows; ++row) {
    for (Count col = 0; col < std::min(cols, tile.tile.cols); ++col) {
      const Count bank = tile.bank({row, col});
      scene.add(Box{rect_of(row, col), bank_colour(theme, bank)});
      if (side >= 13) banks.items.emplace_back(rect_of(row, col).center(), QString::number(bank));
      if (input.hovers(rect_of(row, col)))
        tip = {fmt::format("[{}, {}] is in bank {}", row, col, bank),
               "byte " + grouped(tile.address({row, col}))};
    }
  }
  if (cols > tile.tile.cols)
    add_hatched(scene, theme, rect_of(0, tile.tile.cols) | rect_of(rows - 1, cols - 1),
                theme.hatch);
  scene.add(std::move(banks));
  scene.begin("lanes");
  for (Count lane = 0; lane < warp_size; ++lane) {
    const auto& place = tile.lanes.at(lane);
    if (!place || place->row >= rows || place->col >= cols) continue;
    scene.add(Box{rect_of(place->row, place->col), {}, theme.text, 1, side >= 8 ? 1.5 : 1});
    if (input.hovers(rect_of(place->row, place->col))) tip.push_back(fmt::format("lane {}", lane));
  }
  return tip;
}

}  // namespace

QColor bank_colour(const Theme& theme, Count bank) {
  return theme.ramp(ratio(bank, bank_count - 1), bank % 2 == 1);
}

LegendEntry bank_legend(const Theme& theme) {
  return {"banks 0 to 31",
          {bank_colour(theme, 0), bank_colour(theme, 10), bank_colour(theme, 20),
           bank_colour(theme, 30)}};
}

std::vector<std::string> add_stacks(Scene& scene, const SceneInput& input, const QRectF& area,
                                    const WarpAccess& access) {
  const Theme& theme = input.theme;
  scene.begin("stacks");
  scene.add(
      Label{area.topLeft() + QPointF(0, 7), "Words wanted from each bank", {theme.text, 12, true}});
  const QRectF chart = area.adjusted(20, 18, 0, -18);
  const double width = chart.width() / bank_count;
  const double height =
      std::min(chart.height() / real(std::max<Count>(wavefronts_of(access), 1)), 22.0);
  scene.add(Box{chart, theme.panel});
  std::vector<std::string> tip;
  Numerals lanes{{}, {theme.text, 8}};
  Count below = 0;
  for (const BankGroup& group : bank_groups(access)) {
    for (Count bank = 0; bank < bank_count; ++bank) {
      Count level = below;
      for (const BankWord& word : group.banks.at(bank)) {
        const QRectF rect(chart.left() + real(bank) * width,
                          chart.bottom() - real(++level) * height, width - 1, height - 1);
        scene.add(Box{rect, bank_colour(theme, bank)});
        if (level > below + 1) scene.add(Box{rect, {}, theme.error});
        if (width >= 12 && height >= 10)
          lanes.items.emplace_back(rect.center(), QString::number(word.lanes.front()));
        if (input.hovers(rect))
          tip = {fmt::format("Bank {}, word {}", bank, word.word),
                 (word.lanes.size() > 1 ? "lanes " : "lane ") + joined(word.lanes, ", ")};
      }
    }
    below += group.wavefronts();
    scene.add(Label{{chart.left() - 4, chart.bottom() - (real(below) - 0.5) * height},
                    QString::number(below),
                    {theme.dim, 10},
                    Anchor::End});
  }
  scene.add(std::move(lanes));
  for (const Count bank : {0, 8, 16, 24, 31}) {
    scene.add(Label{{chart.left() + (real(bank) + 0.5) * width, chart.bottom() + 9},
                    QString::number(bank),
                    {theme.dim, 10},
                    Anchor::Middle});
  }
  return tip;
}

void draw_banks(Scene& scene, const SceneInput& input) {
  const SharedTile& tile = input.plan.shared_tile;
  const Theme& theme = input.theme;
  const QRectF area = input.frame.adjusted(16, 6, -16, -8);
  QRectF words = area;
  std::string detail = "Each bank serves one word at a time, and no bank is asked for two.";
  scene.begin("verdict");
  if (tile.conflicts()) {
    detail = fmt::format("{} different words lie in one bank, which serves them one at a time.",
                         tile.ways());
    for (const auto& fix : {swizzle_fix(tile), padding_fix(tile)}) {
      if (fix && input.interactive)
        words.adjust(
            0, 0,
            -add_button(scene, input, {words.right() - button_width(*fix), words.top() + 4}, *fix) -
                6,
            0);
    }
    if (input.interactive && words == area) detail += " No padding or swizzle removes that.";
  }
  const double top =
      add_heading(scene, input, words,
                  fmt::format("{}: {}, ideally {}",
                              tile.conflicts() ? fmt::format("{}-way conflict", tile.ways())
                                               : "No conflict",
                              counted(tile.wavefronts(), "wavefront"), tile.ideal_wavefronts()),
                  detail) +
      10;
  const double height = area.bottom() - top - legend_line_height - 4;
  const double left_width = std::min(area.width() * 0.53, height * 1.4);
  const double chart_height = std::min(height, left_width + 36);
  std::vector<std::string> tip =
      add_tile(scene, input, QRectF(area.left(), top, left_width, height));
  std::ranges::copy(add_stacks(scene, input,
                               QRectF(area.left() + left_width + 14, top,
                                      area.width() - left_width - 14, chart_height),
                               tile.access()),
                    std::back_inserter(tip));
  add_legend(scene, theme,
             QRectF(area.left(), top + chart_height + 4, area.width(), legend_line_height),
             {bank_legend(theme),
              {tile.store ? "written by the warp" : "read by the warp",
               {theme.text},
               LegendEntry::Mark::Outline},
              {"waits for another wavefront", {theme.error}, LegendEntry::Mark::Outline},
              {"padding", {theme.hatch}, LegendEntry::Mark::Hatched}});
  if (!tip.empty()) add_tip(scene, input, tip);
}

Page make_banks_page(Session& session, const View& view) {
  const auto edit = [&](const char* field, const char* placeholder) {
    return make_field_edit(session, field, fixed_text(placeholder));
  };
  auto* controls = new QWidget;
  QHBoxLayout* row = make_row(controls, {}, 6);
  for (const std::string pattern : {"row", "column"}) {
    const Fix fix{"By " + pattern, {{"bank-index", pattern}}};
    row->addWidget(named(make_button(qs(fix.label), [&session, fix] { session.apply(fix); }),
                         qs("by-" + pattern), qs(fix.label)));
  }
  row->insertStretch(0);
  row->addWidget(make_field_check(session, "bank-store", "Write"));
  QWidget* fields =
      make_field_row(session, {{"Tile", edit("shared-tile", "32 x 32")},
                               {"Index, such as lane * 2", edit("bank-index", "column")},
                               {"Padding", edit("padding", "0")},
                               {"XOR swizzle: B, M, S", edit("swizzle", "none")}});
  return page_for(session, view, controls, fields,
                  [](const Plan& plan) { return !plan.own_kernel; });
}

}  // namespace gridlens::ui
