#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/ptx/module.h"
#include "core/tensor/element_type.h"
#include "core/tensor/tensor.h"
#include "core/trace/contents.h"

namespace gridlens {

struct TraceBuffer {
  std::string name;
  ElementType type;
  Axes lengths;  ///< Of the whole allocation, which is packed and starts on a 256-byte boundary.
  SharedContents contents;
  /// If not empty, these are the first bytes of that `__constant__` or `__device__` variable, which
  /// is named as in the PTX or as in the source.
  std::string symbol;
};

/// One parameter of a kernel: a scalar, a pointer or a struct.
struct TraceArgument {
  struct Pointer {
    Count at = 0;  ///< Its place in `bytes`.
    std::size_t buffer = 0;
    Count offset = 0;  ///< In bytes.

    friend bool operator==(const Pointer&, const Pointer&) = default;
  };

  std::string bytes;
  std::vector<Pointer> pointers;

  friend bool operator==(const TraceArgument&, const TraceArgument&) = default;
};

/// One launch, with everything evaluated.
struct TraceJob {
  std::shared_ptr<const ptx::Module> module;
  std::string symbol;
  /// The user's files as the PTX names them, the main one first. Empty if the user gave PTX, whose
  /// own lines then count as the source's.
  std::vector<std::string> files;
  Dim3 grid;
  Dim3 block;
  Count dynamic_shared = 0;
  std::vector<TraceBuffer> buffers;
  std::vector<TraceArgument> arguments;
};

}  // namespace gridlens
