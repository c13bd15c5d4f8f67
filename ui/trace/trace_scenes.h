#pragma once

#include "ui/scene/scene.h"

namespace gridlens::ui {

/// The lines that use global memory, and one warp's real access on one of them.
void draw_traced_memory(Scene& scene, const SceneInput& input);
/// The same for shared memory and its banks.
void draw_traced_banks(Scene& scene, const SceneInput& input);
/// Which lanes of the selected block's warps are active, over time.
void draw_lanes(Scene& scene, const SceneInput& input);

/// Stands in for a view that is drawn from a mapping alone.
void explain_own_kernel(Scene& scene, const SceneInput& input);

}  // namespace gridlens::ui
