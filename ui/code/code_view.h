#pragma once

#include "ui/views/views.h"

namespace gridlens::ui {

/// The source beside its costs, as a figure.
void draw_listing(Scene& scene, const SceneInput& input);

}  // namespace gridlens::ui
