#include "ui/scene/parts.h"

#include <QFontMetricsF>

#include <fmt/format.h>

#include "core/launch/vocabulary.h"

namespace gridlens::ui {
namespace {

constexpr int chip_text_size = 11;
constexpr double swatch_size = 11;

void add_swatch(Scene& scene, const Theme& theme, const QRectF& rect, const QColor& colour,
                LegendEntry::Mark mark) {
  using enum LegendEntry::Mark;
  const QPointF centre = rect.center();
  if (mark == Hatched || mark == Falling) add_hatched(scene, theme, rect, colour, mark == Falling);
  if (mark == Rule)
    scene.add(Lines{{{centre.x(), rect.top(), centre.x(), rect.bottom()}}, colour, 2});
  if (mark == Dotted) {
    scene.add(Box{rect, {}, theme.line});
    scene.add(Lines{{{centre, centre}}, colour, 3});
  }
  if (mark == Fill) scene.add(Box{rect, colour});
  if (mark == Outline) scene.add(Box{rect, {}, colour, 0, 2});
}

}  // namespace

QString elided(const QString& text, const TextStyle& style, double width) {
  if (text_width(text, style) <= width) return text;
  return QFontMetricsF(text_font(style.size, style.bold, style.mono))
      .elidedText(text, Qt::ElideRight, width);
}

double add_paragraph(Scene& scene, const QRectF& area, const QString& text,
                     const TextStyle& style) {
  const double leading = std::round(style.size * 1.4);
  double y = area.top();
  QString line;
  const auto finish_line = [&] {
    scene.add(Label{{area.left(), y + leading / 2}, elided(line, style, area.width() + 1), style});
    y += leading;
  };
  const bool one_line = text_width(text, style) <= area.width();
  for (const QString& word : one_line ? QStringList{text} : text.split(' ')) {
    const QString longer = line.isEmpty() ? word : line + ' ' + word;
    const bool fits = line.isEmpty() || text_width(longer, style) <= area.width();
    if (!fits) finish_line();
    line = fits ? longer : word;
  }
  if (!line.isEmpty()) finish_line();
  return y;
}

double add_heading(Scene& scene, const SceneInput& input, const QRectF& area,
                   std::string_view title, std::string_view detail) {
  const double y = add_paragraph(scene, area, qs(title), {input.theme.text, 14, true});
  return add_paragraph(scene, QRectF(area.left(), y, area.width(), 0), qs(detail),
                       {input.theme.dim});
}

QPointF add_notice(Scene& scene, const SceneInput& input, std::string_view title,
                   std::string_view detail) {
  const double width = std::min(380.0, input.frame.width() - 32);
  const QRectF area(input.frame.center() - QPointF(width / 2, 70), QSizeF(width, 0));
  scene.begin("notice");
  return {area.left(), add_heading(scene, input, area, title, detail)};
}

void explain_finding(Scene& scene, const SceneInput& input, const Finding& finding) {
  QPointF at = add_notice(scene, input, finding.title, finding.message) + QPointF(0, 10);
  for (const Fix& fix : finding.fixes) at.rx() += add_button(scene, input, at, fix) + 8;
}

void explain_missing_mapping(Scene& scene, const SceneInput& input) {
  const Findings& findings = input.plan.findings;
  if (input.plan.tensor() == nullptr || findings.empty()) {
    add_notice(
        scene, input, "No shape yet",
        "Type a count or a shape, such as 1080 x 1920, to see which thread takes which element.");
    return;
  }
  explain_finding(scene, input, findings.front());
}

Slot shown_slot(const SceneInput& input) {
  const auto& selection = input.view.selection;
  return selection && input.plan.holds(*selection) ? *selection : Slot{};
}

std::string slot_text(const Plan& plan, const Slot& slot) {
  const Dim3 block = plan.work.block;
  return fmt::format("block {}, warp {}, thread {}",
                     index_text(plan.grid.index_of(slot.block), plan.grid), slot.warp(),
                     index_text(block.index_of(slot.thread), block));
}

std::string in_view_words(const SceneInput& input, std::string_view text) {
  return in_words(text, vocabulary_named(input.view.words));
}

void add_stats(Scene& scene, const Theme& theme, const QRectF& area,
               const std::vector<Stat>& stats) {
  scene.begin("figures");
  QRectF cell(area.topLeft(), QSizeF(area.width() / real(std::ssize(stats)), area.height()));
  for (const Stat& stat : stats) {
    scene.add(Label{cell.topLeft() + QPointF(0, 8), qs(stat.label), {theme.dim}});
    scene.add(Label{cell.topLeft() + QPointF(0, 27), qs(stat.value), {theme.text, 17, true}});
    add_paragraph(scene, cell.adjusted(0, 39, -10, 0), qs(stat.working), {theme.dim, 10});
    cell.translate(cell.width(), 0);
  }
}

double chip_width(const QString& text) { return text_width(text, {{}, chip_text_size, true}) + 10; }

void add_chip(Scene& scene, const Theme& theme, QPointF left_centre, const QString& text) {
  QColor plate = theme.canvas;
  plate.setAlpha(230);
  scene.add(Box{QRectF(left_centre - QPointF(0, 8), QSizeF(chip_width(text), 16)), plate, {}, 4});
  scene.add(Label{left_centre + QPointF(5, 0), text, {theme.text, chip_text_size, true}});
}

double button_width(const Fix& fix) { return text_width(qs(fix.label), {}) + 20; }

double add_button(Scene& scene, const SceneInput& input, QPointF top_left, const Fix& fix) {
  if (!input.interactive) return 0;
  const Theme& theme = input.theme;
  const QRectF rect(top_left, QSizeF(button_width(fix), 26));
  scene.add(Box{rect, theme.wash(theme.accent, input.hovers(rect) ? 0.24 : 0.1), theme.accent, 5});
  scene.add(Label{rect.center(), qs(fix.label), {theme.accent}, Anchor::Middle});
  scene.hotspots.push_back({rect, qs(fix.label), fix});
  return rect.width();
}

void add_tip(Scene& scene, const SceneInput& input, const std::vector<std::string>& lines) {
  if (!input.pointer) return;
  constexpr double leading = 17;
  const Theme& theme = input.theme;
  const auto style_of = [&](std::size_t line) {
    return line == 0 ? TextStyle{theme.text, 12, true} : TextStyle{theme.dim};
  };
  QRectF rect(*input.pointer + QPointF(14, 16), QSizeF(0, leading * real(std::ssize(lines)) + 10));
  for (std::size_t i = 0; i < lines.size(); ++i)
    rect.setWidth(std::max(rect.width(), text_width(qs(lines[i]), style_of(i)) + 16));
  if (rect.right() > input.frame.right())
    rect.moveLeft(std::max(input.frame.left(), input.frame.right() - rect.width() - 2));
  if (rect.bottom() > input.frame.bottom()) rect.moveBottom(input.pointer->y() - 10);
  scene.begin("tip");
  scene.add(Box{rect, theme.canvas, theme.hatch, 5});
  QPointF at = rect.topLeft() + QPointF(8, 5 + leading / 2);
  for (std::size_t i = 0; i < lines.size(); ++i, at.ry() += leading)
    scene.add(Label{at, qs(lines[i]), style_of(i)});
}

void add_hatched(Scene& scene, const Theme& theme, const QRectF& rect, const QColor& colour,
                 bool falling) {
  scene.add(Box{rect, theme.wash(colour, 0.16)});
  scene.add(Hatch{rect, colour, falling});
}

void add_legend(Scene& scene, const Theme& theme, const QRectF& area,
                const std::vector<LegendEntry>& entries) {
  scene.begin("legend");
  const TextStyle style{theme.dim, 11};
  QPointF at = area.topLeft() + QPointF(0, legend_line_height / 2);
  for (const LegendEntry& entry : entries) {
    const double swatches =
        entry.colours.empty() ? 0 : swatch_size * real(std::ssize(entry.colours)) + 5;
    const QString text = elided(qs(entry.text), style, area.width() - swatches);
    const double width = swatches + text_width(text, style);
    if (at.x() > area.left() && at.x() + width > area.right())
      at = {area.left(), at.y() + legend_line_height};
    if (at.y() > area.bottom()) return;
    QRectF swatch(at - QPointF(0, swatch_size / 2), QSizeF(swatch_size, swatch_size));
    for (const QColor& colour : entry.colours) {
      add_swatch(scene, theme, swatch, colour, entry.mark);
      swatch.translate(swatch_size, 0);
    }
    scene.add(Label{at + QPointF(swatches, 0), text, style});
    at.rx() += width + 16;
  }
}

}  // namespace gridlens::ui
