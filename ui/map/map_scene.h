#pragma once

#include "ui/map/viewport.h"
#include "ui/scene/scene.h"

namespace gridlens::ui {

enum class Colouring : std::uint8_t { Block, Warp, Wave, Pass };

/// In the order of `Colouring`.
[[nodiscard]] const std::vector<std::string>& colouring_names();

/// The tensor with the launch laid over it.
void draw_map(Scene& scene, const SceneInput& input);

/// The functions below need a plan with a mapping.
[[nodiscard]] Count shown_plane(const Plan& plan, const ViewState& view);
[[nodiscard]] Viewport map_viewport(const Plan& plan, const ViewState& view, const QRectF& frame);
/// The whole sheet in the overview inset; none when the map itself shows all of it.
[[nodiscard]] std::optional<Viewport> overview_viewport(const Viewport& map);

/// From this many pixels a cell, the map shows single threads.
inline constexpr double thread_level_scale = 4;

}  // namespace gridlens::ui
