#pragma once

#include "ui/views/views.h"

namespace gridlens::ui {

/// The map with its trail, its go-to field, its colouring and its slice controls.
[[nodiscard]] Page make_map_page(Session& session, const View& view);

}  // namespace gridlens::ui
