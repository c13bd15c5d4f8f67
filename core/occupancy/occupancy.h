#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/hardware/gpu.h"

namespace gridlens {

/// What one block asks of an SM.
struct Usage {
  Count threads = 256;
  Count registers = 32;  ///< Per thread.
  Count static_shared = 0;
  Count dynamic_shared = 0;
  Count barriers = 1;
  Count carveout_percent = 100;
  bool opt_in = false;  ///< To more shared memory than the default limit.

  [[nodiscard]] Count shared() const {
    return (Checked(static_shared) + dynamic_shared).saturated();
  }
};

enum class Resource : std::uint8_t { Warps, Registers, SharedMemory, Blocks, Barriers };

/// How one resource of an SM is shared among blocks.
struct Share {
  Resource resource;
  Count capacity;   ///< Warps are counted in threads, so that a partial warp shows as a loss.
  Count needed;     ///< By one block.
  Count allocated;  ///< To one block, after rounding.
  Count blocks;     ///< That this resource alone allows; `unlimited` if it sets no limit.
};

inline constexpr Count unlimited = max_count;

struct Occupancy {
  Count blocks_per_sm = 0;
  Count warps_per_block = 0;
  Count warps_per_sm = 0;
  Count max_warps_per_sm = 0;
  Count max_threads_per_block = 0;  ///< The largest block that has registers enough.
  std::array<Share, 5> shares{};    ///< In the order of `Resource`.

  [[nodiscard]] double fraction() const { return ratio(warps_per_sm, max_warps_per_sm); }
  [[nodiscard]] const Share& share(Resource resource) const {
    return shares.at(static_cast<std::size_t>(resource));
  }
  /// Every resource whose limit equals the result.
  [[nodiscard]] std::vector<Resource> limiters() const;
};

[[nodiscard]] Occupancy occupancy_of(const Architecture& architecture, const Usage& usage);

[[nodiscard]] Count registers_per_warp(const Architecture& architecture, Count per_thread);
/// The most shared memory that a block may ask for.
[[nodiscard]] Count shared_limit(const Architecture& architecture, bool opt_in);

/// "shared_memory", as in JSON.
[[nodiscard]] std::string_view resource_key(Resource resource);
/// "shared memory", as in a sentence.
[[nodiscard]] std::string_view resource_name(Resource resource);
/// "warps and registers"
[[nodiscard]] std::string limiters_text(const Occupancy& occupancy);

/// A wave is as many blocks as the whole GPU holds at once.
struct Waves {
  Count blocks = 0;
  Count blocks_per_wave = 0;

  [[nodiscard]] double fractional() const { return ratio(blocks, blocks_per_wave); }
  [[nodiscard]] Count count() const { return ceil_div(blocks, blocks_per_wave); }
  [[nodiscard]] Count blocks_in_last() const { return (blocks - 1) % blocks_per_wave + 1; }
  [[nodiscard]] double last_fill() const { return ratio(blocks_in_last(), blocks_per_wave); }
};

/// None if nothing runs, or if the number of SMs is not known.
[[nodiscard]] std::optional<Waves> waves_of(const Gpu& gpu, const Occupancy& occupancy,
                                            Count blocks);

}  // namespace gridlens
