#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <vector>

#include "core/math/dim3.h"

namespace gridlens {

inline constexpr Count sector_bytes = 32;
inline constexpr Count line_bytes = 128;
inline constexpr Count bank_count = 32;
inline constexpr Count bank_bytes = 4;

enum class Space : std::uint8_t { Global, Shared };

/// One load or store instruction of one warp.
struct WarpAccess {
  std::array<Count, warp_size> addresses{};  ///< In bytes, from a 256-byte boundary.
  std::bitset<warp_size> active;
  Count width = 4;  ///< Bytes per lane.
  Space space = Space::Global;
  bool store = false;

  void set(Count lane, Count address) {
    addresses.at(static_cast<std::size_t>(lane)) = address;
    active.set(static_cast<std::size_t>(lane));
  }
};

struct Sector {
  Count index = 0;  ///< Its address over 32.
  std::bitset<sector_bytes> used;

  [[nodiscard]] Count line() const { return floor_div(index, line_bytes / sector_bytes); }
};

/// The distinct sectors that the active lanes touch, in order of address.
[[nodiscard]] std::vector<Sector> sectors_of(const WarpAccess& access);

/// What accesses to global memory cost. Costs add up.
struct SectorCost {
  Count requests = 0;
  Count sectors = 0;
  Count ideal = 0;  ///< The sectors that the same bytes would take side by side.
  Count lines = 0;
  Count used_bytes = 0;

  [[nodiscard]] Count fetched_bytes() const { return sectors * sector_bytes; }
  SectorCost& operator+=(const SectorCost& other);
};

[[nodiscard]] SectorCost sector_cost(const WarpAccess& access);

/// A word of shared memory, with the lanes that want it.
struct BankWord {
  Count word = 0;  ///< Its address over 4.
  std::vector<Count> lanes;
};

/// The lanes that shared memory serves together.
struct BankGroup {
  std::array<std::vector<BankWord>, bank_count> banks;

  /// The most distinct words that it needs from one bank.
  [[nodiscard]] Count wavefronts() const;
};

/// The groups of an access to shared memory that have an active lane. Each costs at least one
/// wavefront, so their number is the ideal.
[[nodiscard]] std::vector<BankGroup> bank_groups(const WarpAccess& access);

struct BankCost {
  Count wavefronts = 0;
  Count ideal = 0;
};

[[nodiscard]] BankCost bank_cost(const WarpAccess& access);
[[nodiscard]] Count wavefronts_of(const WarpAccess& access);

}  // namespace gridlens
