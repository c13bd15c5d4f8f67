#pragma once

#include <cstdint>
#include <string>

#include "core/tensor/element_type.h"
#include "core/trace/contents.h"

namespace gridlens {

/// What a buffer holds before the first launch. Iota and Random go by component, not by element.
struct BufferFill {
  enum class Kind : std::uint8_t {
    Constant,
    Iota,    ///< 0, 1, 2 and so on, converted to the type.
    Random,  ///< The bits of `fill` in `resources/kernels/support.cu`.
    File,
  };

  Kind kind = Kind::Constant;
  std::string element;  ///< Constant: the bytes of every element; empty for zeros.
  Count seed = 0;       ///< Random: the buffer's position.
  Count below = 0;      ///< Random: if not 0, a value is the 32 random bits modulo this.
  std::string path;     ///< File: a .npy file, whose header fits the buffer.

  friend bool operator==(const BufferFill&, const BufferFill&) = default;
};

/// Only a file is stored anywhere, so the others take no time and no memory at any size.
[[nodiscard]] Result<SharedContents> contents_of(const BufferFill& fill, const ElementType& type);

}  // namespace gridlens
