#pragma once

#include <string>

#include "core/tensor/element_type.h"
#include "core/tensor/tensor.h"
#include "core/trace/contents.h"

// NumPy's .npy files, versions 1 to 3.

namespace gridlens {

struct NpyHeader {
  /// NumPy has no bf16 or f8, and saves them as raw items. Those read as unsigned integers here.
  ElementType type;
  bool raw = false;
  Axes lengths;
  bool fortran_order = false;
  bool big_endian = false;
  Count data_offset = 0;
  Count data_bytes = 0;
};

/// Reads the header alone, and checks that the file is as long as that says.
[[nodiscard]] Result<NpyHeader> read_npy_header(const std::string& path);

/// An error says how the file differs from such a buffer. Its numbers must be of the same kind and
/// as many, and the shapes may differ only by merged axes.
[[nodiscard]] Result<> check_npy(const std::string& path, const NpyHeader& header,
                                 const ElementType& type, const Axes& lengths);

/// Its elements in row-major order, little-endian.
[[nodiscard]] Result<SharedContents> read_npy(const std::string& path);

/// Writes the whole file or, if that fails, leaves any old one as it was. The components of a
/// vector type make one more axis.
[[nodiscard]] Result<> write_npy(const std::string& path, const ElementType& type,
                                 const Axes& lengths, const Contents& contents);

}  // namespace gridlens
