#pragma once

#include <QProcessEnvironment>

#include "core/base/json.h"

namespace gridlens::test {

struct Finished {
  int status = -1;
  QString output;
  QString errors;

  [[nodiscard]] Json json() const { return Json::parse(output.toStdString()); }
};

/// Runs a line of shell with `gridlens` on the path, no display, and `folder` as its directory.
[[nodiscard]] Finished shell(const QString& line, const QString& folder = {});

}  // namespace gridlens::test
