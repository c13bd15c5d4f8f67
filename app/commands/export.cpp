#include <QApplication>

#include <fmt/format.h>

#include "app/commands/report.h"
#include "app/commands/request.h"
#include "core/plan/target.h"
#include "ui/map/map_scene.h"
#include "ui/views/views.h"

namespace gridlens::app {
namespace {

constexpr Bounds figure_side{100, 8000};

/// `976:1008, 1440:1504`, or for a wrapped tensor one range of elements.
Result<Region> read_region(const Plan& plan, const std::string& text, const Region& sheet,
                           Reader& reader) {
  std::vector<std::pair<Count, Count>> ranges;
  for (const std::string& range : split(text, ',')) {
    const std::vector<std::string> ends = split(range, ':');
    if (ends.size() != 2)
      return bad_input("Write it as rows and columns, as in 976:1008,1440:1504.", "region");
    ASSIGN_OR_RETURN(const Count first, reader.number_or(0, "region", ends[0], {.least = 0}));
    ASSIGN_OR_RETURN(const Count end, reader.number_or(max_count, "region", ends[1], {.least = 0}));
    ranges.emplace_back(first, end);
  }
  const auto [first, end] = ranges.front();
  Region region{0, first, max_count, end};
  if (ranges.size() == 2) {
    region = {ranges[1].first, first, ranges[1].second, end};
  } else if (plan.tensor()->rank() < 2) {
    const Count width = plan.mapping->stack().cols;
    region = {0, first / width, width, ceil_div(end, width)};
    if (region.height() == 1)
      region = {first % width, region.top, (end - 1) % width + 1, region.bottom};
  }
  region = intersection(region, sheet);
  if (ranges.size() <= 2 && !region.empty()) return region;
  return bad_input(fmt::format("{} is no part of the map, which has {} and {}.", in_quotes(text),
                               counted(sheet.height(), "row"), counted(sheet.width(), "column")),
                   "region");
}

Result<Count> read_plane(const Plan& plan, const std::string& text, Reader& reader) {
  ASSIGN_OR_RETURN(const Axes index, reader.list("plane", text, {.least = 0}));
  const Axes& lengths = plan.tensor()->lengths();
  const auto outer = std::span(lengths).first(std::max<std::size_t>(lengths.size(), 2) - 2);
  if (index.size() == 1 && index[0] < plan.mapping->sheets()) return index[0];
  if (std::ranges::equal(index, outer, std::less{})) return ravel(index, outer);
  return bad_input(
      fmt::format("A tensor of {} has no slice {}.", shape_text(lengths), element_text(index)),
      "plane");
}

Result<> aim(ViewState& view, const Plan& plan, const Request& request, const QRectF& frame) {
  ASSIGN_OR_RETURN(const auto colouring, choose("colour", request.colour, ui::colouring_names()));
  if (colouring) view.colouring = ui::colouring_names()[*colouring];
  if (given(request.select)) {
    ASSIGN_OR_RETURN(const Target target, in_field("select", find_target(plan, request.select)));
    view.selection = target.slot;
    view.plane = target.cell.plane;
  }
  if (!plan.mapping) return {};
  Reader reader{.names = plan.names};
  ASSIGN_OR_RETURN(view.step, reader.number_or(view.step, "step", request.step,
                                               {0, plan.product ? plan.product->steps() - 1 : 0}));
  if (given(request.plane)) {
    ASSIGN_OR_RETURN(view.plane, read_plane(plan, request.plane, reader));
  }
  if (given(request.region)) {
    const ui::Viewport viewport = ui::map_viewport(plan, view, frame);
    ASSIGN_OR_RETURN(const Region region,
                     read_region(plan, request.region, viewport.sheet(), reader));
    view.camera = viewport.showing(region);
  }
  return {};
}

}  // namespace

Result<ExitStatus> export_command(const Request& request) {
  Compiler compiler;
  ASSIGN_OR_RETURN(SavedFile file, load(request, compiler));
  ASSIGN_OR_RETURN(const Plan plan, plan_file(file, request, compiler));
  ASSIGN_OR_RETURN(const ui::View* view,
                   ui::find_view(given(request.view) ? request.view : file.view.view));
  ASSIGN_OR_RETURN(const auto dark, choose("theme", request.theme, {"light", "dark"}));
  ASSIGN_OR_RETURN(const auto sides, Reader().list("size", request.size, figure_side));
  if (sides.size() != 2)
    return bad_input("A size is a width and a height in pixels, as in 1200x800.", "size");
  if (view->needs_shape && plan.tensor() == nullptr)
    return bad_input("This view needs a shape.", "shape");

  if (!view->needs.empty() && !given(field_text(file.document, view->needs, file.view.focus))) {
    return bad_input("This view needs it.", std::string(view->needs));
  }

  // Fonts and plots need an application object, but no display.
  qputenv("QT_QPA_PLATFORM", "offscreen");
  qputenv("QT_QPA_PLATFORMTHEME", "");
  qInstallMessageHandler([](QtMsgType type, const QMessageLogContext&, const QString& message) {
    if (type == QtFatalMsg || type == QtCriticalMsg)
      fmt::print(stderr, "gridlens: {}\n", message.toStdString());
  });
  int argument_count = 1;
  std::string program = "gridlens";
  std::array<char*, 2> arguments{program.data(), nullptr};
  const QApplication application(argument_count, arguments.data());

  const QSizeF size(real(sides[0]), real(sides[1]));
  const std::string& title = file.document.title;
  const double scale = ui::fitting_scale(*view, ui::figure_frame(size, title).size());
  const QRectF frame = ui::figure_frame(size / scale, title);
  file.view.view = view->name;
  RETURN_IF_ERROR(aim(file.view, plan, request, frame));
  const ui::Scene scene = ui::make_scene(
      *view,
      {file.document, plan, file.view, dark == 1 ? ui::dark_theme() : ui::light_theme(), frame},
      title);
  RETURN_IF_ERROR(ui::write_figure(scene, QString::fromStdString(request.output), scale));
  RETURN_IF_ERROR(write_if_asked(file, request));

  if (request.json) {
    Json json = plan_json(plan);
    json["output"] = request.output;
    print_json(json);
  } else {
    fmt::print("{}{}", report_line("Wrote", request.output), findings_text(plan.findings));
  }
  return status_of(plan.findings);
}

}  // namespace gridlens::app
