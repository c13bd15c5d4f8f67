#pragma once

#include <memory>

#include "ui/map/viewport.h"
#include "ui/scene/parts.h"

namespace gridlens::ui {

struct ColourChoice {
  std::string_view name;  ///< As the view state holds it.
  std::string_view label;
};

/// Some cells of one sheet.
struct SheetRegion {
  Count plane = 0;
  Region cells;
};

/// A cell that the camera should bring into sight.
struct Lead {
  std::string array;
  Cell cell;
  bool close = false;  ///< Single cells must show.
};

/// What a map shows: an array laid on sheets, and who touches each part of it. A mapping answers
/// by formula, and a trace from its record. The viewport, the rulers, the overview, the legend and
/// all interaction know only this. It refers to the scene's input, and must not outlive that.
class MapSubject {
 public:
  MapSubject() = default;
  MapSubject(const MapSubject&) = delete;
  MapSubject& operator=(const MapSubject&) = delete;
  virtual ~MapSubject() = default;

  [[nodiscard]] virtual const Axes& lengths() const = 0;
  /// The array as it lies on the sheets.
  [[nodiscard]] virtual const Stack& stack() const = 0;
  [[nodiscard]] bool wrapped() const { return lengths().size() < 2 && stack().rows > 1; }
  [[nodiscard]] virtual Count sheets() const = 0;
  [[nodiscard]] Count shown_plane(const ViewState& view) const;
  [[nodiscard]] virtual Region bounds(Count plane) const = 0;
  /// The room that it draws in above the rulers.
  [[nodiscard]] virtual double header_height() const { return 0; }

  [[nodiscard]] virtual std::vector<ColourChoice> colourings() const = 0;
  /// The one of them that is in force.
  [[nodiscard]] virtual std::string_view colouring() const = 0;

  [[nodiscard]] virtual std::optional<Cell> selected_cell() const = 0;
  [[nodiscard]] virtual std::optional<SheetRegion> selected_block() const = 0;
  [[nodiscard]] virtual std::optional<Lead> lead() const { return {}; }
  /// Where many cells are drawn as one, the cell that the drawing stands for.
  [[nodiscard]] virtual Cell cell_meant(const Viewport& /*viewport*/, const Cell& cell) const {
    return cell;
  }
  /// Gives false, and changes nothing, if the cell holds nothing to select.
  virtual bool select(ViewState& view, const Cell& cell) const = 0;
  /// Selects the element or the thread that the text names, and gives its cell if it has one.
  [[nodiscard]] virtual Result<std::optional<Cell>> go_to(ViewState& view,
                                                          std::string_view text) const = 0;

  /// What a key of its own does; empty for any other key.
  [[nodiscard]] virtual std::function<void(ViewState&)> shortcut(const QString& /*key*/) const {
    return {};
  }

  /// Draws the visible cells, and gives their legend.
  [[nodiscard]] virtual std::vector<LegendEntry> draw(Scene& scene, const Viewport& viewport,
                                                      Count plane) const = 0;
  virtual void draw_overview(Scene& scene, const Viewport& viewport, Count plane) const = 0;
  /// The lines of a tip; none for an empty cell.
  [[nodiscard]] virtual std::vector<std::string> describe(const Cell& cell) const = 0;

 protected:
  /// How the array is wrapped or sliced.
  void add_layout_notes(std::vector<LegendEntry>& legend, Count plane) const;
};

/// Null if there is neither a mapping nor a traced array to show.
[[nodiscard]] std::unique_ptr<MapSubject> map_subject(const SceneInput& input);

}  // namespace gridlens::ui
