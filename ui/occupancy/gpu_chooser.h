#pragma once

#include "ui/views/views.h"

namespace gridlens::ui {

/// The comparison of GPUs, with a menu that picks them.
[[nodiscard]] Page make_gpus_page(Session& session, const View& view);

}  // namespace gridlens::ui
