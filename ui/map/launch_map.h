#pragma once

#include "ui/map/subject.h"

namespace gridlens::ui {

/// The tensor with the launch laid over it. The plan must have a mapping.
[[nodiscard]] std::unique_ptr<MapSubject> launch_map(const SceneInput& input);

}  // namespace gridlens::ui
