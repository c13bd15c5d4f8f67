#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/text.h"

namespace gridlens {

using CsvRow = std::map<std::string, std::string>;

/// Reads one of the project's own tables, which have a header and no quoted cells.
[[nodiscard]] inline std::vector<CsvRow> read_table(std::string_view text) {
  const std::vector<std::string> lines = split(trimmed(text), '\n');
  const std::vector<std::string> header = split(trimmed(lines.front()), ',');
  std::vector<CsvRow> rows(lines.size() - 1);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const std::vector<std::string> cells = split(trimmed(lines[row + 1]), ',');
    for (std::size_t i = 0; i < header.size(); ++i) rows[row][header[i]] = cells.at(i);
  }
  return rows;
}

}  // namespace gridlens
