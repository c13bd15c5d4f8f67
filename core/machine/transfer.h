#pragma once

#include "core/machine/warp.h"
#include "core/memory/access.h"

namespace gridlens::machine {

inline constexpr std::size_t widest_access = 32;
inline constexpr std::size_t max_items = 8;

/// One request of a warp to memory, with its data.
struct Transfer {
  using Bytes = std::array<std::byte, widest_access>;

  /// Takes the addresses of one of the step's places.
  Transfer(const Step& step, std::size_t place, Action what, Count width);

  [[nodiscard]] Word address(unsigned lane) const { return access.addresses[lane]; }
  [[nodiscard]] Count offset(unsigned lane, const Array& array) const {
    return static_cast<Count>(address(lane) - array.base);
  }

  WarpAccess access;  ///< With generic addresses.
  Mask lanes = 0;
  Action action;
  bool counts = true;  ///< It is a request of its own in the counters.
  bool asynchronous = false;
  Count alignment;  ///< The width, but for a copy that is cut short.
  /// What each lane writes, or has read. For an update, the operand and then the old value.
  std::array<Bytes, lane_count> bytes;
  /// Of each item of a vector, as a warp's. A write has them only in a tainted block, and a read
  /// only if `tainted` is set.
  std::array<Lanes, max_items> taints;
  bool tainted = false;
};

/// Checks the request, counts it, and moves its data. A lane at a bad address reads zeros and
/// writes nothing.
void perform(Step& step, Transfer& transfer);

/// Reads one thread's memory with no checks or counting. False, with zeros, for a bad address.
bool peek(const Step& step, unsigned lane, Word address, std::span<std::byte> into);

/// Makes the lanes' `cp.async` data in shared memory count as written now.
void land_copy(const Step& step, const PendingCopy& copy, Mask lanes);

}  // namespace gridlens::machine
