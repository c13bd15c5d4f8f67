#pragma once

#include "ui/scene/scene.h"
#include "ui/views/views.h"

namespace gridlens::ui {

/// Each tensor above its line of addresses, and below them the selected warp's accesses.
void draw_memory(Scene& scene, const SceneInput& input);
/// A tile of shared memory by bank, and one warp's conflicts.
void draw_banks(Scene& scene, const SceneInput& input);

[[nodiscard]] Page make_banks_page(Session& session, const View& view);

/// One tensor around its element `index`. Gives the lines of a tip if the pointer is on it.
[[nodiscard]] std::vector<std::string> add_tensor(Scene& scene, const SceneInput& input,
                                                  const QRectF& area, const PlannedBuffer& buffer,
                                                  const Axes& index);

/// The slot's warp between its sectors in one or two buffers. Gives a tip's lines too.
[[nodiscard]] std::vector<std::string> add_warp(Scene& scene, const SceneInput& input,
                                                const QRectF& area,
                                                const std::vector<const PlannedBuffer*>& buffers,
                                                const Slot& slot);

}  // namespace gridlens::ui
