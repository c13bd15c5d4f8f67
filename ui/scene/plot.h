#pragma once

#include <QColor>
#include <QMarginsF>
#include <QPixmap>
#include <QPointF>
#include <QRectF>
#include <QString>
#include <vector>

namespace gridlens::ui {

/// A step curve with its axes, as a plain value.
struct Plot {
  struct Axis {
    double low = 0;
    double high = 1;
    std::vector<std::pair<double, QString>> ticks;

    friend bool operator==(const Axis&, const Axis&) = default;
  };

  QRectF frame;  ///< Includes the tick labels.
  Axis x;
  Axis y;
  std::vector<QPointF> points;
  QColor curve;
  QColor grid;
  QColor labels;

  /// The part of the frame that the data lies in.
  [[nodiscard]] QRectF area() const { return frame - QMarginsF(41, 8, 14, 22); }
  [[nodiscard]] QPointF position(QPointF point) const {
    const QRectF inner = area();
    return {inner.left() + (point.x() - x.low) / (x.high - x.low) * inner.width(),
            inner.bottom() - (point.y() - y.low) / (y.high - y.low) * inner.height()};
  }
  friend bool operator==(const Plot&, const Plot&) = default;
};

/// Both have QCustomPlot draw it, with its frame's corner at the origin.
[[nodiscard]] QPixmap plot_pixmap(const Plot& plot, double scale);
[[nodiscard]] QByteArray plot_svg(const Plot& plot);

}  // namespace gridlens::ui
