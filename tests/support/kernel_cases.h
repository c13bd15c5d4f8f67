#pragma once

#include <QString>

#include "core/base/json.h"
#include "core/document/document.h"

namespace gridlens::test {

/// One entry of a `cases.json` in `tests/data/kernels`, whose README describes the keys.
struct KernelCase {
  std::string folder;
  Json keys;

  [[nodiscard]] std::string name() const { return keys.at("name"); }
  /// Its launch, checked against the recorded outputs.
  [[nodiscard]] Document document() const;
  /// The same as the options of a command that runs in `folder`.
  [[nodiscard]] QString options() const;
};

/// Those of "truth" or of "corpus".
[[nodiscard]] std::vector<KernelCase> kernel_cases(const std::string& set);

}  // namespace gridlens::test
