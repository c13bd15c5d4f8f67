#include "ui/map/subject.h"

#include <algorithm>

#include <fmt/format.h>

#include "ui/map/launch_map.h"
#include "ui/trace/array_map.h"

namespace gridlens::ui {

Count MapSubject::shown_plane(const ViewState& view) const {
  return std::clamp<Count>(view.plane, 0, sheets() - 1);
}

void MapSubject::add_layout_notes(std::vector<LegendEntry>& legend, Count plane) const {
  if (wrapped()) legend.push_back({"wrapped into rows of " + grouped(stack().cols)});
  if (plane >= stack().planes) {
    legend.push_back({"this slice lies past the tensor's end"});
  } else if (lengths().size() > 2) {
    legend.push_back({fmt::format(
        "slice [{}, :, :]",
        joined(unravel(plane, std::span(lengths()).first(lengths().size() - 2)), ", "))});
  }
}

std::unique_ptr<MapSubject> map_subject(const SceneInput& input) {
  return input.plan.mapping ? launch_map(input) : array_map(input);
}

}  // namespace gridlens::ui
