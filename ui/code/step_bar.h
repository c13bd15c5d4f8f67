#pragma once

#include <QWidget>

#include "ui/session/session.h"

namespace gridlens::ui {

/// Steps and plays through the selected block.
[[nodiscard]] QWidget* make_step_bar(Session& session);

/// The block, and what happens at the step that it has got to.
[[nodiscard]] QWidget* make_step_details(Session& session, QWidget* parent);

/// The index and the value of each lane in the access that stepping has got to.
[[nodiscard]] QWidget* make_lane_table(Session& session, QWidget* parent);

}  // namespace gridlens::ui
