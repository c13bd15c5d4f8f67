#pragma once

#include <QString>
#include <string>
#include <string_view>

#include "core/document/saved_file.h"

namespace gridlens::ui {

/// Writes the whole file or, if that fails, leaves any old one as it was.
[[nodiscard]] Result<> write_file(const QString& path, std::string_view bytes);

/// As UTF-8, whatever its byte-order mark says. "-" is standard input.
[[nodiscard]] Result<std::string> read_text(const QString& path);

[[nodiscard]] Result<SavedFile> open_document(const QString& path);

}  // namespace gridlens::ui
