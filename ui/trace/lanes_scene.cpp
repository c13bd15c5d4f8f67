#include <algorithm>
#include <bit>
#include <map>

#include <fmt/format.h>

#include "ui/map/rulers.h"
#include "ui/trace/timeline.h"
#include "ui/trace/trace_scenes.h"
#include "ui/trace/traced.h"

namespace gridlens::ui {
namespace {

constexpr double narrowest_bar = 3;
constexpr double closest_barriers = 6;
constexpr double lanes_left = 52;
constexpr double lanes_right = 44;
constexpr double tallest_lane = 11;
constexpr double tallest_strip = 22;

/// Some of the timeline, across a rectangle.
struct TimeAxis {
  QRectF rect;
  Count start = 0;
  Count end = 1;

  [[nodiscard]] double x(Count time) const {
    return rect.left() + rect.width() * ratio(time - start, end - start);
  }
  [[nodiscard]] double time_in(double pixels) const {
    return pixels * real(end - start) / rect.width();
  }
  [[nodiscard]] QRectF column(const Bar& bar) const {
    return {QPointF(x(bar.start), rect.top()),
            QPointF(std::max(x(bar.end), x(bar.start) + 1), rect.bottom())};
  }
  [[nodiscard]] std::vector<Bar> bars_of(std::span<const Bar> bars) const {
    return merged_bars(bars, start, end, time_in(narrowest_bar));
  }
};

/// Calls `each(first, end)` for every run of neighbouring lanes in a mask.
template <class Each>
void for_each_lane_run(std::uint32_t lanes, Each each) {
  for (std::uint64_t rest = lanes; rest != 0;) {
    const int first = std::countr_zero(rest);
    const int end = first + std::countr_one(rest >> first);
    each(first, end);
    rest = rest >> end << end;
  }
}

class LanesPicture {
 public:
  LanesPicture(Scene& scene, const Traced& traced)
      : scene_(scene),
        traced_(traced),
        input_(traced.input),
        theme_(input_.theme),
        event_(traced.step ? &traced.replay->events[*traced.step] : nullptr),
        timeline_(make_timeline(*traced.replay,
                                ceil_div(input_.plan.work.block.volume(), warp_size), event_)),
        warp_(shown_warp()) {
    for (const auto& bars : timeline_.warps) {
      for (const Bar& bar : bars) ranks_.try_emplace(bar.source);
    }
    Count rank = 0;
    for (auto& entry : ranks_) entry.second = rank++;
  }

  void draw() {
    QRectF area = input_.frame.adjusted(16, 6, -16, -6);
    if (timeline_.length == 0) {
      add_notice(scene_, input_, "No instruction was run", "The trace ended before this block.");
      return;
    }
    scene_.begin("verdict");
    area.setTop(add_verdict(area) + (traced_.low() ? 2 : 8));
    const double warps = real(std::ssize(timeline_.warps));
    const double room = area.height() - (traced_.low() ? 76 : 96 + 2 * legend_line_height);
    const double strips = traced_.low() ? 0 : std::min(warps * tallest_strip, room * 0.45);
    const double lane = std::clamp(std::floor((room - strips) / warp_size), 2.0, tallest_lane);

    const TimeAxis chart =
        window(QRectF(area.left() + lanes_left, area.top() + 34,
                      area.width() - lanes_left - lanes_right, lane * warp_size));
    add_chart(chart);
    QRectF last = chart.rect;
    if (strips > 0) {
      last = {last.left(), last.bottom() + 46, last.width(), strips};
      add_strips({last, 0, timeline_.length}, chart);
    }
    area.setTop(last.bottom() + 20);
    add_legend(scene_, theme_, area, legend());
    if (!tip_.empty()) add_tip(scene_, input_, tip_);
  }

 private:
  [[nodiscard]] Count shown_warp() const {
    const Event* access = traced_.current_access();
    const Count warp = access != nullptr ? access->warp : traced_.selection.value_or(Slot{}).warp();
    return std::clamp<Count>(warp, 0, std::ssize(timeline_.warps) - 1);
  }

  [[nodiscard]] bool selected(const Bar& bar) const {
    return input_.view.line != 0 && bar.source == SourceLine{0, input_.view.line};
  }

  [[nodiscard]] QColor colour_of(SourceLine source, double strength = 1) const {
    const Count rank = ranks_.at(source);
    return theme_.wash(theme_.hue(rank, rank / Theme::hue_count % 2 == 1), strength);
  }

  double add_verdict(const QRectF& area) {
    std::vector<Bar> warps;
    std::map<SourceLine, Count> idle;
    for (const auto& bars : timeline_.warps) {
      warps.push_back(total(bars));
      for (const Bar& bar : bars)
        idle[bar.source] += bar.instructions * warp_size - bar.thread_instructions;
    }
    const Bar all = total(warps);
    const auto [line, most] =
        *std::ranges::max_element(idle, {}, [](const auto& each) { return each.second; });
    std::string detail =
        most == 0
            ? "Every instruction runs with all 32 lanes."
            : fmt::format(
                  "An instruction has {} of 32 lanes on average. The most idle lanes are on {}.",
                  rounded(all.active_share() * warp_size), traced_.line_name(line));
    if (traced_.replay->cut_short) detail += " Only the start of so long a block is kept.";
    return add_heading(scene_, input_, area,
                       fmt::format("{} of lanes are active in {}", percent(all.active_share()),
                                   traced_.block_name(traced_.replay->block)),
                       traced_.low() ? "" : detail);
  }

  /// A long block is shown a page at a time: the one with the current step or the selected line.
  [[nodiscard]] TimeAxis window(const QRectF& rect) const {
    const auto most = static_cast<Count>(2 * std::max(rect.width(), 1.0));
    const Count page = ceil_div(timeline_.length, ceil_div(timeline_.length, most));
    const auto& bars = timeline_.warps[warp_];
    const auto on_line = std::ranges::find_if(bars, [&](const Bar& bar) { return selected(bar); });
    const Count anchor = timeline_.now.value_or(on_line == bars.end() ? 0 : on_line->start);
    const Count start = std::min(anchor / page * page, timeline_.length - page);
    return {rect, start, start + page};
  }

  void add_caption(const TimeAxis& axis, double rise, const std::string& title,
                   const std::string& detail) {
    const QPointF at(axis.rect.left() - lanes_left, axis.rect.top() - rise);
    const TextStyle bold{theme_.text, 12, true};
    const TextStyle dim{theme_.dim, 11};
    const QString text = qs(in_view_words(input_, title));
    const double width = text_width(text, bold) + 8;
    scene_.add(Label{at, text, bold});
    scene_.add(Label{at + QPointF(width, 0),
                     elided(qs(detail), dim, axis.rect.width() + lanes_left + lanes_right - width),
                     dim});
  }

  void add_chart(const TimeAxis& axis) {
    const QRectF& rect = axis.rect;
    const double pitch = rect.height() / warp_size;
    const auto rows = [&](QRectF column, int first, int end) {
      return QRectF(column.left(), rect.top() + first * pitch, column.width(),
                    (end - first) * pitch);
    };
    const std::vector<Bar> bars = axis.bars_of(timeline_.warps[warp_]);
    scene_.begin("lanes");
    add_caption(axis, 26, fmt::format("Warp {}", warp_),
                "each lane over time, under the line's number");
    scene_.add(Box{rect, theme_.panel});
    for (const Bar& bar : bars) {
      const QRectF column = axis.column(bar);
      for_each_lane_run(~bar.ever, [&](int first, int end) {
        add_hatched(scene_, theme_, rows(column, first, end), theme_.hatch);
      });
      for_each_lane_run(bar.ever & ~bar.always, [&](int first, int end) {
        scene_.add(Box{rows(column, first, end), colour_of(bar.source, 0.45)});
        mixed_ = true;
      });
      for_each_lane_run(bar.always, [&](int first, int end) {
        scene_.add(Box{rows(column, first, end), colour_of(bar.source)});
      });
      if (input_.pointer && input_.hovers(column)) {
        const auto lane = static_cast<Count>((input_.pointer->y() - rect.top()) / pitch);
        offer(column, bar, warp_, std::min(lane, warp_size - 1));
      }
    }
    Lines rules{{}, theme_.canvas};
    rules.colour.setAlpha(130);
    for (int lane = 1; lane < warp_size && pitch >= 5; ++lane)
      rules.segments.emplace_back(rect.left(), rect.top() + lane * pitch, rect.right(),
                                  rect.top() + lane * pitch);
    scene_.add(std::move(rules));
    for (const int lane : {0, 8, 16, 24, 31}) {
      scene_.add(Label{{rect.left() - 6, rect.top() + (lane + 0.5) * pitch},
                       QString(lane == 0 ? "lane %1" : "%1").arg(lane),
                       {theme_.dim, 10},
                       Anchor::End});
    }
    add_line_numbers(axis, bars);
    if (traced_.selection && traced_.selection->warp() == warp_) {
      const auto lane = static_cast<int>(traced_.selection->lane());
      scene_.add(Box{rows(rect, lane, lane + 1).adjusted(-1, -1, 1, 1), {}, theme_.text});
    }
    add_time_marks(axis);
  }

  void add_line_numbers(const TimeAxis& axis, const std::vector<Bar>& bars) {
    const double y = axis.rect.top();
    Numerals numbers{{}, {theme_.dim, 10}};
    Lines chosen{{}, theme_.accent, 3};
    for (auto first = bars.begin(); first != bars.end();) {
      const auto end = std::find_if(first, bars.end(),
                                    [&](const Bar& bar) { return bar.source != first->source; });
      const double left = axis.x(first->start);
      const double right = axis.x((end - 1)->end);
      const QString text = QString::number(first->source.line);
      if (first->source.line != 0 && right - left >= text_width(text, numbers.style) + 2)
        numbers.items.emplace_back(QPointF((left + right) / 2, y - 10), text);
      if (selected(*first))
        chosen.segments.emplace_back(left + 1, y - 2, std::max(left + 1, right - 1), y - 2);
      first = end;
    }
    line_shown_ = !chosen.segments.empty();
    scene_.add(std::move(numbers));
    scene_.add(std::move(chosen));
  }

  void add_strips(const TimeAxis& all, const TimeAxis& chart) {
    const double pitch = all.rect.height() / real(std::ssize(timeline_.warps));
    const double gap = pitch >= 8 ? 2 : 1;
    const Count labelled = tick_step(11 / pitch);
    scene_.begin("warps");
    add_caption(all, 12, "Every warp", "the height of the fill is the share of active lanes");
    for (Count warp = 0; warp < std::ssize(timeline_.warps); ++warp) {
      TimeAxis strip = all;
      strip.rect = {all.rect.left(), all.rect.top() + real(warp) * pitch, all.rect.width(),
                    pitch - gap};
      scene_.add(Box{strip.rect, theme_.panel});
      for (const Bar& bar : strip.bars_of(timeline_.warps[warp])) add_share(strip, bar, warp);
      const TextStyle style{warp == warp_ ? theme_.accent : theme_.dim, 10, warp == warp_};
      const double y = strip.rect.center().y();
      if (warp == warp_)
        scene_.add(
            Box{QRectF(all.rect.left() - 4, strip.rect.top(), 2, pitch - gap), theme_.accent});
      if (warp % labelled != 0) continue;
      scene_.add(Label{{all.rect.left() - 7, y},
                       qs((warp == 0 ? in_view_words(input_, "warp ") : "") + std::to_string(warp)),
                       style,
                       Anchor::End});
      scene_.add(Label{{all.rect.right() + 6, y},
                       qs(percent(total(timeline_.warps[warp]).active_share())),
                       style});
    }
    add_time_marks(all);
    if (chart.end - chart.start < all.end) {
      scene_.add(Box{
          all.column({chart.start, chart.end}).adjusted(-1, -2, 1, 1), {}, theme_.accent, 1, 2});
      paged_ = true;
    }
  }

  void add_share(const TimeAxis& strip, const Bar& bar, Count warp) {
    const QRectF column = strip.column(bar);
    const double idle = std::min(column.height() * (1 - bar.active_share()), column.height() - 1);
    if (idle > 0) add_hatched(scene_, theme_, column, theme_.hatch);
    scene_.add(Box{column.adjusted(0, idle, 0, 0), colour_of(bar.source)});
    if (input_.hovers(column)) offer(column, bar, warp, std::countr_zero(bar.ever) % warp_size);
  }

  /// Barriers, the current step, and the ruler.
  void add_time_marks(const TimeAxis& axis) {
    const QRectF& rect = axis.rect;
    Lines barriers{{}, theme_.text};
    double free_from = rect.left();
    for (const Count time : timeline_.barriers) {
      const double x = axis.x(time);
      if (x < free_from || time > axis.end) continue;
      barriers.segments.emplace_back(x, rect.top(), x, rect.bottom() + 2);
      free_from = x + closest_barriers;
    }
    scene_.begin("barriers");
    scene_.add(std::move(barriers));
    scene_.begin("time");
    const Count step = tick_step(axis.time_in(70));
    for (Count time = ceil_div(axis.start, step) * step; time <= axis.end; time += step)
      scene_.add(Label{
          {axis.x(time), rect.bottom() + 10}, qs(grouped(time)), {theme_.dim, 10}, Anchor::Middle});
    if (!timeline_.now) return;
    const Count now = *timeline_.now;
    const double x = event_->barrier ? axis.x(now) : (axis.x(now) + axis.x(now + 1)) / 2;
    scene_.begin("now");
    scene_.add(Lines{{{x, rect.top() - 3, x, rect.bottom() + 2}}, theme_.accent, 2});
    scene_.add(Box{QRectF(x - 4, rect.top() - 7, 8, 8), theme_.accent, theme_.canvas, 4});
  }

  /// What is under the pointer gets the tip, and a click.
  void offer(const QRectF& rect, const Bar& bar, Count warp, Count lane) {
    const ThreadId thread{traced_.replay->block,
                          std::min(warp * warp_size + lane, input_.plan.work.block.volume() - 1)};
    const std::string text = traced_.line_text(bar.source);
    tip_ = {in_view_words(input_, fmt::format("Warp {}, ", warp)) + traced_.line_name(bar.source),
            fmt::format("{} with {} of 32 lanes", counted(bar.instructions, "instruction"),
                        rounded(bar.active_share() * warp_size))};
    if (!text.empty()) tip_.push_back(elided(qs(text).simplified(), {}, 360).toStdString());
    scene_.hotspots.push_back({rect, "stretch", {}, [thread, source = bar.source](ViewState& view) {
                                 select_thread(view, thread, source);
                               }});
  }

  [[nodiscard]] std::vector<LegendEntry> legend() const {
    using Mark = LegendEntry::Mark;
    std::vector<LegendEntry> entries{
        {"active: a hue per line", {theme_.hue(0), theme_.hue(1), theme_.hue(2)}},
        {"idle lane", {theme_.hatch}, Mark::Hatched},
        {"waiting or done", {theme_.wash(theme_.line, 0.5)}}};
    if (mixed_) entries.push_back({"active part of the time", {theme_.wash(theme_.hue(0), 0.45)}});
    if (!timeline_.barriers.empty()) entries.push_back({"barrier", {theme_.text}, Mark::Rule});
    if (timeline_.now) entries.push_back({"this step", {theme_.accent}, Mark::Rule});
    if (line_shown_) entries.push_back({"selected line", {theme_.accent}});
    if (paged_) entries.push_back({"the part shown above", {theme_.accent}, Mark::Outline});
    entries.push_back({"time is in PTX instructions"});
    return entries;
  }

  Scene& scene_;
  const Traced& traced_;
  const SceneInput& input_;
  const Theme& theme_;
  const Event* event_;
  Timeline timeline_;
  Count warp_;
  std::map<SourceLine, Count> ranks_;
  std::vector<std::string> tip_;
  bool mixed_ = false;
  bool line_shown_ = false;
  bool paged_ = false;
};

}  // namespace

void draw_lanes(Scene& scene, const SceneInput& input) {
  if (!input.document.kernel && !follows_trace(input)) {
    add_notice(scene, input, "No kernel to trace",
               "Choose a kernel or open a .cu file, to see which lanes run each line.");
  } else if (const auto traced = replayed_or_explained(scene, input)) {
    LanesPicture(scene, *traced).draw();
  }
}

}  // namespace gridlens::ui
