#include <algorithm>

#include <fmt/format.h>

#include "ui/memory/memory_scenes.h"
#include "ui/session/stepping.h"
#include "ui/trace/access_parts.h"

namespace gridlens::ui {
namespace {

constexpr double narrowest_value = 64;
constexpr double lowest_value = 16;
constexpr double tallest_value = 34;
constexpr double two_line_value = 27;
constexpr double lane_number_width = 20;
constexpr double value_character = 6;

bool outside(const Event& event, Count lane, const TracedArray& array) {
  const auto [first, end] = elements_of(event, lane, array.type);
  return first < 0 || end > element_count(array);
}

void add_lane_value(Scene& scene, const Traced& traced, const Event& event, Count lane,
                    const QRectF& rect) {
  const Theme& theme = traced.input.theme;
  const TracedArray& array = traced.trace.arrays[event.array];
  const bool stray = outside(event, lane, array);
  QColor fill = theme.panel;
  if (is_shared(event.flow)) fill = bank_colour(theme, bank_of(event.access.addresses.at(lane)));
  scene.add(Box{rect, stray ? theme.wash(theme.error, 0.2) : fill, {}, 3});

  const double room = rect.width() - lane_number_width - 3;
  const bool two_lines = rect.height() >= two_line_value;
  const QPointF at(rect.left() + lane_number_width, rect.center().y());
  const auto [first, end] = elements_of(event, lane, array.type);
  std::string value =
      brief_value(array.type, bytes_of(event, lane, array.type, first),
                  std::min<std::size_t>(static_cast<std::size_t>(room / value_character), 8));
  if (value.empty() || end - first > 1) value = lane_values(event, array, lane);
  if (stray) value = "outside";
  const TextStyle style{stray ? theme.error : theme.text, 11};
  scene.add(Label{at + QPointF(0, two_lines ? 6 : 0), elided(qs(value), style, room), style});
  if (!two_lines) return;
  const TextStyle small{theme.wash(theme.text, 0.75), 10};
  const QString index = qs(element_name(array, first).substr(array.name.size()));
  scene.add(Label{at - QPointF(0, 6), elided(index, small, room), small});
}

std::vector<std::string> lane_tip(const Traced& traced, const Event& event, Count lane) {
  const TracedArray& array = traced.trace.arrays[event.array];
  std::vector<std::string> tip{
      fmt::format("Lane {} {} {}", lane, verb_of(event),
                  element_name(array, elements_of(event, lane, array.type).first)),
      outside(event, lane, array) ? "It is out of bounds." : lane_values(event, array, lane)};
  if (is_shared(event.flow))
    tip.push_back(fmt::format("bank {}", bank_of(event.access.addresses.at(lane))));
  return tip;
}

}  // namespace

std::vector<std::string> add_lane_values(Scene& scene, const Traced& traced, const Event& event,
                                         const QRectF& area) {
  const SceneInput& input = traced.input;
  const Theme& theme = input.theme;
  Count columns = 8;
  while (columns > 1 && area.width() / real(columns) < narrowest_value) columns /= 2;
  while (columns > 4 && area.height() / real(2 * warp_size / columns) >= tallest_value &&
         area.width() / real(columns) < 2 * narrowest_value)
    columns /= 2;
  const Count rows = warp_size / columns;
  const QSizeF pitch(area.width() / real(columns),
                     std::min((area.height() - 18) / real(rows), tallest_value));
  if (pitch.height() < lowest_value) return {};

  scene.begin("values");
  scene.add(Label{area.topLeft() + QPointF(0, 7),
                  qs(fmt::format("What each lane {}", verb_of(event))),
                  {theme.text, 12, true}});
  std::vector<std::string> tip;
  for (Count lane = 0; lane < warp_size; ++lane) {
    const Count row = lane / columns;
    const QRectF rect(area.topLeft() + QPointF(real(lane % columns) * pitch.width(),
                                               18 + real(row) * pitch.height()),
                      pitch - QSizeF(2, 2));
    const Slot slot{traced.replay->block, event.warp * warp_size + lane};
    if (!event.access.active[lane]) {
      add_hatched(scene, theme, rect, theme.wash(theme.hatch, 0.55));
    } else {
      add_lane_value(scene, traced, event, lane, rect);
      if (input.hovers(rect)) tip = lane_tip(traced, event, lane);
    }
    scene.add(Label{{rect.left() + lane_number_width - 5, rect.center().y()},
                    QString::number(lane),
                    {theme.wash(theme.text, 0.75), 9},
                    Anchor::End});
    if (slot == traced.selection) scene.add(Box{rect, {}, theme.text, 3, 1.5});
    if (input.plan.holds(slot))
      scene.hotspots.push_back({rect, QString("value %1").arg(lane), {}, [slot](ViewState& view) {
                                  view.selection = slot;
                                }});
  }
  return tip;
}

}  // namespace gridlens::ui
