#pragma once

#include <QKeyEvent>
#include <QTextCursor>

namespace gridlens::ui {

/// Makes the edit for Tab, Shift+Tab, Enter, or a `}` that starts a line, in the steps by which the
/// text is indented already. False for any other key.
bool apply_indenting_key(const QKeyEvent& key, QTextCursor& cursor);

}  // namespace gridlens::ui
