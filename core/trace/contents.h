#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "core/math/checked.h"

namespace gridlens {

/// The bytes of a buffer, which need not be stored anywhere. They never change, and any thread may
/// read them.
class Contents {
 public:
  Contents() = default;
  Contents(const Contents&) = delete;
  Contents& operator=(const Contents&) = delete;
  virtual ~Contents() = default;

  /// Any range within the buffer. The tracer calls this for each lane of a load.
  virtual void read(Count offset, std::span<std::byte> into) const = 0;
};

using SharedContents = std::shared_ptr<const Contents>;

}  // namespace gridlens
