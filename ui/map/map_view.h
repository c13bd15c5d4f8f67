#pragma once

#include <QVariantAnimation>

#include "ui/map/subject.h"
#include "ui/views/scene_view.h"

namespace gridlens::ui {

/// The map's scene, with zooming, panning and picking.
class MapView : public SceneView {
 public:
  MapView(Session& session, const View& view);

  /// Each is null or none if there is no map.
  [[nodiscard]] std::unique_ptr<MapSubject> subject() const { return map_subject(input()); }
  [[nodiscard]] std::optional<Viewport> viewport() const;

  /// Zooms smoothly about the selection if it is in sight, else about the middle.
  void zoom(double factor);
  void fit();
  /// Selects the element or the thread that the text names, and shows it with at least `scale`
  /// pixels a cell.
  Result<> go_to(std::string_view text, double scale);
  void show_selected_block();
  void show_selected_thread();
  [[nodiscard]] bool gliding() const { return glide_.state() == QAbstractAnimation::Running; }

 protected:
  void showEvent(QShowEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  enum class Drag : std::uint8_t { None, Pressed, Map, Overview };

  void glide(double factor, QPointF anchor);
  void move_camera(const std::function<Camera(const Viewport&)>& next);
  void centre_on(const Cell& cell, double scale);
  void follow();
  void select_at(QPointF position);
  void step(QPoint arrow, bool pan_only);
  void turn_sheet(Count sheets);
  void centre_from_overview(QPointF position);
  [[nodiscard]] std::optional<Cell> selected_cell() const;

  QVariantAnimation glide_;
  QPointF glide_anchor_;
  double glide_left_ = 0;  ///< The logarithm of the zoom still to come.
  Drag drag_ = Drag::None;
  QPointF drag_from_;
  std::optional<Lead> followed_;  ///< The camera goes to a lead once, so the user can pan away.
  bool picking_ = false;          ///< What the user clicks on is in sight already.
};

/// Enough to read each cell's thread.
inline constexpr double reading_scale = 34;

}  // namespace gridlens::ui
