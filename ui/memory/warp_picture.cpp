#include <algorithm>

#include <fmt/format.h>

#include "ui/memory/memory_scenes.h"
#include "ui/scene/parts.h"

namespace gridlens::ui {
namespace {

constexpr double row_height = 18;
constexpr double line_gap = 5;
constexpr double widest_sector = 130;
constexpr double sector_cost_width = 122;
constexpr double narrowest_with_cost = 500;

/// The lanes of a warp in a row.
struct Lanes {
  QRectF rect;
  Count marked = 0;

  [[nodiscard]] QRectF at(Count lane) const {
    const double pitch = rect.width() / warp_size;
    return {rect.left() + real(lane) * pitch, rect.top(), pitch - 1, rect.height()};
  }
};

/// Sectors of one line touch, and lines stand apart.
std::vector<QRectF> place_sectors(const std::vector<Sector>& sectors, Count lines,
                                  const QRectF& row) {
  const double gap = std::min(line_gap, row.width() / real(lines) / 4);
  const double width =
      std::min((row.width() - gap * real(lines - 1)) / real(std::ssize(sectors)), widest_sector);
  double x = row.center().x() - (width * real(std::ssize(sectors)) + gap * real(lines - 1)) / 2;
  std::vector<QRectF> rects;
  for (std::size_t i = 0; i < sectors.size(); ++i, x += width) {
    if (i > 0 && sectors[i].line() != sectors[i - 1].line()) x += gap;
    rects.emplace_back(x, row.top(), width, row.height());
  }
  return rects;
}

void add_sector(Scene& scene, const Theme& theme, const Sector& sector, const QRectF& rect,
                const QColor& colour) {
  add_hatched(scene, theme, rect, theme.wash(colour, 0.6));
  for (std::size_t byte = 0; byte < sector_bytes; ++byte) {
    const std::size_t first = byte;
    while (byte < sector_bytes && sector.used[byte]) ++byte;
    const double unit = rect.width() / sector_bytes;
    if (byte > first)
      scene.add(Box{QRectF(rect.left() + static_cast<double>(first) * unit, rect.top(),
                           std::max(static_cast<double>(byte - first) * unit, 1.0), rect.height()),
                    colour});
  }
  scene.add(Lines{{{rect.topLeft(), rect.bottomLeft()}}, theme.canvas});
}

void add_cost(Scene& scene, const Theme& theme, const SectorCost& cost, QPointF at,
              const QColor& colour) {
  const std::string verdict =
      cost.sectors == cost.ideal ? "the ideal" : fmt::format("ideally {}", cost.ideal);
  scene.add(Label{at - QPointF(0, 12), qs(counted(cost.sectors, "sector")), {colour, 13, true}});
  scene.add(Label{at + QPointF(0, 3),
                  qs(fmt::format("{}, in {}", verdict, counted(cost.lines, "line"))),
                  {theme.dim, 11}});
  scene.add(
      Label{at + QPointF(0, 17),
            qs(fmt::format("{} of {} B used", cost.used_bytes, grouped(cost.fetched_bytes()))),
            {theme.dim, 11}});
}

std::vector<std::string> add_access(Scene& scene, const SceneInput& input, const NamedAccess& named,
                                    const Lanes& lanes, const QRectF& row) {
  const WarpAccess& access = named.access;
  const Theme& theme = input.theme;
  const SectorCost cost = sector_cost(access);
  if (cost.requests == 0) {
    scene.add(Label{
        row.center(), "No lane is active, so there is no request.", {theme.dim}, Anchor::Middle});
    return {};
  }
  const std::vector<Sector> sectors = sectors_of(access);
  const std::vector<QRectF> rects = place_sectors(sectors, cost.lines, row);
  const bool above = row.top() < lanes.rect.top();
  const QColor colour = cost.sectors > cost.ideal + 1 ? theme.warning : theme.good;
  std::vector<std::string> tip;
  Lines brackets{{}, theme.dim, 2};
  for (std::size_t i = 0; i < sectors.size(); ++i) {
    add_sector(scene, theme, sectors[i], rects[i], colour);
    const double y = above ? row.top() - 4 : row.bottom() + 4;
    brackets.segments.emplace_back(rects[i].left() + 1, y, rects[i].right() - 1, y);
    if (input.hovers(rects[i]))
      tip = {"Sector at byte " + grouped(sectors[i].index * sector_bytes - named.origin),
             fmt::format("{} of 32 bytes used", sectors[i].used.count())};
  }
  scene.add(std::move(brackets));

  Lines links{{}, theme.wash(theme.dim, 0.5)};
  Lines marked{{}, theme.text, 1.5};
  for (Count lane = 0; lane < warp_size; ++lane) {
    if (!access.active[lane]) continue;
    const Count address = access.addresses.at(lane);
    const auto sector =
        std::ranges::find(sectors, floor_div(address, sector_bytes), &Sector::index);
    const QRectF& rect = rects[sector - sectors.begin()];
    const double x =
        rect.left() + rect.width() * std::min(1.0, (real(address - sector->index * sector_bytes) +
                                                    real(access.width) / 2) /
                                                       sector_bytes);
    (lane == lanes.marked ? marked : links)
        .segments.emplace_back(lanes.at(lane).center().x(),
                               above ? lanes.rect.top() - 1 : lanes.rect.bottom() + 1, x,
                               above ? row.bottom() + 1 : row.top() - 1);
  }
  scene.add(std::move(links));
  scene.add(std::move(marked));
  if (row.right() + sector_cost_width <= input.frame.right())
    add_cost(scene, theme, cost, {row.right() + 12, row.center().y()}, colour);
  return tip;
}

void add_lanes(Scene& scene, const SceneInput& input, const Lanes& lanes, const WarpAccess& access,
               const Slot& slot) {
  const Theme& theme = input.theme;
  const int size = lanes.at(0).width() >= 16 ? 10 : 8;
  Numerals numbers{{}, {theme.text, size}};
  scene.begin("lanes");
  for (Count lane = 0; lane < warp_size; ++lane) {
    const QRectF rect = lanes.at(lane);
    if (lane == lanes.marked) {
      scene.add(Box{rect, theme.text, {}, 2});
      scene.add(Label{rect.center(), QString::number(lane), {theme.canvas, size}, Anchor::Middle});
    } else if (access.active[lane]) {
      scene.add(Box{rect, theme.wash(theme.accent, 0.2), {}, 2});
      if (rect.width() >= 10 || lane % 2 == 0)
        numbers.items.emplace_back(rect.center(), QString::number(lane));
    } else {
      add_hatched(scene, theme, rect, theme.hatch);
    }
    const Slot other{slot.block, slot.warp() * warp_size + lane, slot.pass, slot.item};
    if (input.plan.holds(other))
      scene.hotspots.push_back({rect, QString("lane %1").arg(lane), {}, [other](ViewState& view) {
                                  view.selection = other;
                                }});
  }
  scene.add(std::move(numbers));
}

}  // namespace

std::vector<std::string> add_warp(Scene& scene, const SceneInput& input, const QRectF& area,
                                  const std::vector<NamedAccess>& accesses, const Slot& slot) {
  const Plan& plan = input.plan;
  const Theme& theme = input.theme;
  const WarpAccess& first = accesses.front().access;
  scene.begin("warp");
  const TextStyle title{theme.text, 13, true};
  const QString heading =
      qs(in_view_words(input, fmt::format("Warp {} of block {}", slot.warp(),
                                          index_text(plan.grid.index_of(slot.block), plan.grid))));
  const double detail_left = area.left() + text_width(heading, title) + 10;
  scene.add(Label{area.topLeft() + QPointF(0, 10), heading, title});
  scene.add(
      Label{{detail_left, area.top() + 10},
            elided(qs(fmt::format("{} of {}; a box is a 32-byte sector, a bar a 128-byte line",
                                  counted(static_cast<Count>(first.active.count()), "lane"),
                                  counted(first.width, "byte"))),
                   {{}, 11}, area.right() - detail_left),
            {theme.dim, 11}});

  const QRectF row(area.left() + 46, area.top() + 40,
                   area.width() - 46 - (area.width() < narrowest_with_cost ? 0 : sector_cost_width),
                   row_height);
  const double pitch = (area.bottom() - 16 - row.bottom()) / real(std::ssize(accesses));
  Lanes lanes{row.translated(0, pitch), slot.lane()};
  std::vector<std::string> tip;
  for (Count lane = 0; lane < warp_size; ++lane) {
    if (!input.hovers(lanes.at(lane))) continue;
    lanes.marked = lane;
    tip = {fmt::format("Lane {}", lane)};
  }
  add_lanes(scene, input, lanes, first, slot);
  scene.add(Label{{area.left(), lanes.rect.center().y()}, "lanes", {theme.dim, 11}});

  for (const NamedAccess& named : accesses) {
    const QRectF sectors = row.translated(0, &named == accesses.data() ? 0 : 2 * pitch);
    const WarpAccess& access = named.access;
    scene.begin("sectors");
    scene.add(Label{{area.left(), sectors.center().y() - 6}, qs(named.verb), {theme.dim, 11}});
    scene.add(Label{{area.left(), sectors.center().y() + 7},
                    elided(qs(named.array), {{}, 11, true}, 42),
                    {theme.text, 11, true}});
    if (input.hovers(lanes.at(lanes.marked)) && access.active[lanes.marked])
      tip.push_back(fmt::format("{} at byte {}", named.array,
                                grouped(access.addresses.at(lanes.marked) - named.origin)));
    std::ranges::copy(add_access(scene, input, named, lanes, sectors), std::back_inserter(tip));
  }
  return tip;
}

}  // namespace gridlens::ui
