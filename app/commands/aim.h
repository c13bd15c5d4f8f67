#pragma once

#include "app/commands/request.h"
#include "core/trace/replay.h"
#include "ui/scene/scene.h"

namespace gridlens::app {

/// Sets what clicks, steps and a zoom would. `view` must be the input's. With a trace, it gives the
/// replay of the block that it has selected.
[[nodiscard]] Result<std::optional<Replay>> aim(ViewState& view, ui::SceneInput input,
                                                const Request& request);

}  // namespace gridlens::app
