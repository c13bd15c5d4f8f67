#pragma once

#include <span>
#include <string_view>

namespace gridlens {

/// A file from `resources/` that is compiled into the program.
struct EmbeddedFile {
  std::string_view path;  ///< Relative to `resources/`.
  std::string_view text;
};

[[nodiscard]] std::span<const EmbeddedFile> embedded_files();

/// Empty if there is no such file.
[[nodiscard]] inline std::string_view embedded_text(std::string_view path) {
  for (const EmbeddedFile& file : embedded_files()) {
    if (file.path == path) return file.text;
  }
  return {};
}

}  // namespace gridlens
