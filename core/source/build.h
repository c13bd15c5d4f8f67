#pragma once

#include <functional>

#include "core/gpu/compiler.h"

// From a compile job to a binary, given something that runs NVRTC.

namespace gridlens::source {

struct NvrtcInput {
  Definitions files;  ///< The main one first.
  std::vector<std::string> options;
  std::vector<std::string> names;  ///< Expressions whose mangled names are wanted.
};

struct NvrtcOutput {
  std::string log;
  std::string cubin_hex;  ///< Empty if the code does not compile.
  std::string ptx;
  std::vector<std::string> symbols;
};

using RunNvrtc = std::function<Result<NvrtcOutput>(const NvrtcInput&)>;

/// For code that was written for NVRTC.
[[nodiscard]] Result<Binary> build_as_it_is(const CompileJob& job, const RunNvrtc& nvrtc);

/// For code that was written for nvcc.
[[nodiscard]] Result<Binary> build_own(const CompileJob& job, int cuda_version,
                                       const RunNvrtc& nvrtc);

/// PTX needs no compiler until a driver loads it.
[[nodiscard]] Result<Binary> build_ptx(const CompileJob& job);

/// Refuses what is no text, or is too long to be source code.
[[nodiscard]] Result<> check_text(std::string_view name, std::string_view text, bool ptx);

}  // namespace gridlens::source
