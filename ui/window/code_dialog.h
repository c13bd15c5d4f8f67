#pragma once

#include <QDialog>

#include "ui/session/session.h"

namespace gridlens::ui {

/// Shows the launch as code in a chosen language, and follows the document while it is open.
[[nodiscard]] QDialog* make_code_dialog(Session& session, QWidget* parent);

}  // namespace gridlens::ui
