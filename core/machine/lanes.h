#pragma once

#include <bit>
#include <cstdint>
#include <iterator>

#include "core/calculate/calculation.h"

namespace gridlens::machine {

using calculate::Lanes;
using Word = std::uint64_t;
/// A bit for each lane of a warp.
using Mask = std::uint32_t;

inline constexpr Mask all_lanes = ~Mask{0};
inline constexpr unsigned lane_count = warp_size;

[[nodiscard]] constexpr Mask bit(unsigned lane) { return Mask{1} << lane; }
[[nodiscard]] constexpr bool has_lane(Mask mask, unsigned lane) { return (mask & bit(lane)) != 0; }
[[nodiscard]] constexpr unsigned first_lane(Mask mask) { return std::countr_zero(mask); }

/// The lanes of a mask in order, as in `for (const unsigned lane : LanesOf(mask))`.
class LanesOf {
 public:
  explicit constexpr LanesOf(Mask mask) : left_(mask) {}

  [[nodiscard]] constexpr LanesOf begin() const { return *this; }
  [[nodiscard]] static constexpr std::default_sentinel_t end() { return {}; }
  constexpr unsigned operator*() const { return first_lane(left_); }
  constexpr void operator++() { left_ &= left_ - 1; }
  constexpr bool operator==(std::default_sentinel_t /*end*/) const { return left_ == 0; }

 private:
  Mask left_;
};

/// The lanes in which a predicate holds.
[[nodiscard]] inline Mask mask_of(const Lanes& predicate) {
  Mask mask = 0;
#pragma GCC unroll 32
  for (unsigned lane = 0; lane < lane_count; ++lane)
    mask |= static_cast<Mask>(predicate[lane] & 1) << lane;
  return mask;
}

inline void blend(Lanes& into, const Lanes& from, Mask lanes) {
  for (const unsigned lane : LanesOf(lanes)) into[lane] = from[lane];
}

}  // namespace gridlens::machine
