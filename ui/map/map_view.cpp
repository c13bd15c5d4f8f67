#include "ui/map/map_view.h"

#include <QApplication>
#include <QMouseEvent>
#include <cmath>

#include "ui/map/map_scene.h"

namespace gridlens::ui {
namespace {

constexpr int glide_ms = 140;
constexpr double zoom_per_notch = 1.6;
constexpr double key_pan_pixels = 80;

}  // namespace

MapView::MapView(Session& session, const View& view) : SceneView(session, view) {
  setAccessibleDescription(
      "Plus and minus zoom, Home fits, Enter selects, and the arrow keys move.");
  glide_.setDuration(glide_ms);
  glide_.setEasingCurve(QEasingCurve::OutCubic);
  connect(&glide_, &QVariantAnimation::valueChanged, this, [this](const QVariant& left) {
    if (!gliding()) return;
    const double factor = std::exp(std::exchange(glide_left_, left.toDouble()) - left.toDouble());
    move_camera([&](const Viewport& now) { return now.zoomed(factor, glide_anchor_); });
  });
}

std::optional<Viewport> MapView::viewport() const {
  if (!session().plan().mapping) return {};
  return map_viewport(session().plan(), session().view(), frame());
}

std::optional<Cell> MapView::selected_cell() const {
  const auto& selection = session().view().selection;
  return selection ? std::optional(session().plan().mapping->cell_of(*selection)) : std::nullopt;
}

void MapView::move_camera(const std::function<Camera(const Viewport&)>& next) {
  if (const auto now = viewport())
    session().look([&](ViewState& view) { view.camera = next(*now); });
}

void MapView::glide(double factor, QPointF anchor) {
  glide_left_ = (gliding() ? glide_left_ : 0) + std::log(factor);
  glide_anchor_ = anchor;
  glide_.stop();
  glide_.setStartValue(glide_left_);
  glide_.setEndValue(0.0);
  glide_.start();
}

void MapView::zoom(double factor) {
  const auto now = viewport();
  if (!now) return;
  const auto cell = selected_cell();
  const bool in_sight = cell && now->visible().contains(cell->col, cell->row);
  glide(factor, in_sight ? now->rect({cell->col, cell->row, cell->col + 1, cell->row + 1}).center()
                         : now->frame().center());
}

void MapView::fit() {
  glide_.stop();
  session().look([](ViewState& view) { view.camera = {}; });
}

void MapView::go_to(const Target& target, double scale) {
  glide_.stop();
  session().look([&](ViewState& view) {
    view.selection = target.slot;
    view.plane = target.cell.plane;
    view.camera = {target.cell.col, target.cell.row, 0.5, 0.5, scale};
  });
}

void MapView::show_selected_block() {
  const auto& selection = session().view().selection;
  if (!selection) return;
  const Mapping& mapping = *session().plan().mapping;
  const Cell first = mapping.cell_of({selection->block, 0, selection->pass});
  const Cell last = mapping.cell_of(
      {selection->block, mapping.threads_per_block() - 1, selection->pass, mapping.items() - 1});
  const bool wraps = last.col < first.col ||
                     (session().plan().work.kind != MappingKind::Tiled && last.row > first.row + 1);
  const Region block{wraps ? 0 : first.col, std::min(first.row, last.row),
                     wraps ? mapping.stack().cols : last.col + 1,
                     std::max(first.row, last.row) + 1};
  session().look([&](ViewState& view) { view.plane = mapping.cell_of(*selection).plane; });
  move_camera([&](const Viewport& now) {
    return now.showing({block.left - 1, block.top - 1, block.right + 1, block.bottom + 1});
  });
}

void MapView::select_at(QPointF position) {
  const auto now = viewport();
  if (!now) return;
  const Cell cell{shown_plane(session().plan(), session().view()), now->row_at(position.y()),
                  now->col_at(position.x())};
  const bool on_sheet =
      now->frame().contains(position) && now->sheet().contains(cell.col, cell.row);
  session().look([&](ViewState& view) {
    view.selection = on_sheet ? session().plan().mapping->slot_at(cell) : std::nullopt;
  });
}

void MapView::centre_from_overview(QPointF position) {
  move_camera([&](const Viewport& now) {
    const auto overview = overview_viewport(now);
    return overview ? Camera{overview->col_at(position.x()), overview->row_at(position.y()), 0.5,
                             0.5, now.scale()}
                    : now.camera();
  });
}

void MapView::wheelEvent(QWheelEvent* event) {
  const QPoint turn = event->angleDelta();
  if (std::abs(turn.x()) > std::abs(turn.y())) {
    move_camera([&](const Viewport& now) { return now.panned({turn.x() / 2.0, 0}); });
  } else {
    glide(std::pow(zoom_per_notch, turn.y() / 120.0), event->position() / scale());
  }
}

void MapView::mousePressEvent(QMouseEvent* event) {
  const auto now = viewport();
  if (!now || event->button() == Qt::RightButton) return;
  drag_from_ = event->position() / scale();
  const auto overview = overview_viewport(*now);
  drag_ = overview && overview->frame().contains(drag_from_) ? Drag::Overview : Drag::Pressed;
  if (drag_ == Drag::Overview) centre_from_overview(drag_from_);
}

void MapView::mouseMoveEvent(QMouseEvent* event) {
  const QPointF position = event->position() / scale();
  if (drag_ == Drag::Pressed &&
      (position - drag_from_).manhattanLength() >= QApplication::startDragDistance() / 2.0) {
    drag_ = Drag::Map;
    setCursor(Qt::ClosedHandCursor);
  }
  point_at(drag_ == Drag::None ? std::optional(position) : std::nullopt);
  if (drag_ == Drag::Overview) centre_from_overview(position);
  if (drag_ == Drag::Map)
    move_camera([&](const Viewport& now) {
      return now.panned(position - std::exchange(drag_from_, position));
    });
}

void MapView::mouseReleaseEvent(QMouseEvent* /*event*/) {
  if (std::exchange(drag_, Drag::None) == Drag::Pressed) select_at(drag_from_);
  unsetCursor();
}

void MapView::mouseDoubleClickEvent(QMouseEvent* event) { glide(4, event->position() / scale()); }

/// Moves the selection where single threads show, and the map otherwise.
void MapView::step(QPoint arrow, bool pan_only) {
  const auto now = viewport();
  const auto from = selected_cell();
  if (!now) return;
  if (pan_only || !from || now->scale() < thread_level_scale) {
    move_camera([&](const Viewport& map) { return map.panned(-arrow * key_pan_pixels); });
    return;
  }
  const Cell to{from->plane, from->row + arrow.y(), from->col + arrow.x()};
  const auto slot = session().plan().mapping->slot_at(to);
  if (!slot || !now->sheet().contains(to.col, to.row)) return;
  session().look([&](ViewState& view) { view.selection = slot; });
  if (!now->frame().contains(now->rect({to.col, to.row, to.col + 1, to.row + 1})))
    go_to({to, slot}, now->scale());
}

void MapView::keyPressEvent(QKeyEvent* event) {
  const int key = event->key();
  const auto now = viewport();
  event->setAccepted(now.has_value());
  if (!now) return;
  if (const QPoint arrow = arrow_of(*event); !arrow.isNull()) {
    step(arrow, event->modifiers().testFlag(Qt::ShiftModifier));
  } else if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus) {
    zoom(key == Qt::Key_Minus ? 0.5 : 2);
  } else if (key == Qt::Key_Home || key == Qt::Key_0) {
    fit();
  } else if (key == Qt::Key_PageUp || key == Qt::Key_PageDown) {
    session().look([&](ViewState& view) {
      view.plane = shown_plane(session().plan(), view) + (key == Qt::Key_PageDown ? 1 : -1);
      view.plane = shown_plane(session().plan(), view);
    });
  } else if (key == Qt::Key_Return || key == Qt::Key_Enter || key == Qt::Key_Space) {
    select_at(now->frame().center());
  } else if (key == Qt::Key_Escape) {
    session().look([](ViewState& view) { view.selection.reset(); });
  } else {
    event->ignore();
  }
}

}  // namespace gridlens::ui
