#pragma once

#include "ui/views/views.h"

namespace gridlens::ui {

/// The source beside its costs, as a figure.
void draw_listing(Scene& scene, const SceneInput& input);

/// The editor, the PTX, what the kernel prints, and the step bar.
[[nodiscard]] Page make_code_page(Session& session, const View& view);

}  // namespace gridlens::ui
