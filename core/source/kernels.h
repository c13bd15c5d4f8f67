#pragma once

#include <string>
#include <vector>

#include "core/document/document.h"

namespace gridlens {

struct DeclaredKernel {
  /// As a launch's entry takes it. A template gets the arguments that the file gives it, or else
  /// likely ones: "ops::gather<float, int>".
  std::string name;
  int line = 0;
  std::string file;  ///< The header that holds it; empty for the kernel's own file.

  friend bool operator==(const DeclaredKernel&, const DeclaredKernel&) = default;
};

/// Whether the source is PTX and not CUDA C++.
[[nodiscard]] bool is_ptx(const Kernel& kernel);

/// Those of the file itself first, in order. It needs no compiler, and the code need not compile.
[[nodiscard]] std::vector<DeclaredKernel> kernels_in(const Kernel& kernel);

}  // namespace gridlens
