#pragma once

#include "ui/map/subject.h"

namespace gridlens::ui {

void add_rulers(Scene& scene, const Theme& theme, const MapSubject& subject,
                const Viewport& viewport);

/// The room that the numbers of the rows need.
[[nodiscard]] double row_ruler_width(const MapSubject& subject, const Region& sheet);

/// Small steps are powers of two, to fall on warps and tiles. Large ones are round numbers.
[[nodiscard]] Count tick_step(double least);

}  // namespace gridlens::ui
