#include "core/occupancy/occupancy.h"

#include <algorithm>

namespace gridlens {
namespace {

/// A launch is checked as if its warps filled four partitions evenly. That holds on 6.0 too, which
/// has two but refuses whatever 6.1 could not run.
constexpr Count launch_check_partitions = 4;

Count largest_block(const Architecture& architecture, Count registers) {
  if (registers > architecture.max_registers_per_thread) return 0;
  if (registers == 0) return architecture.max_threads_per_block;
  const Count warps =
      architecture.registers_per_block / registers_per_warp(architecture, registers);
  return std::min((warps - warps % launch_check_partitions) * warp_size,
                  architecture.max_threads_per_block);
}

Share warp_share(const Architecture& architecture, const Usage& usage) {
  const Count allocated = round_up(usage.threads, warp_size).saturated();
  const bool legal = usage.threads > 0 && usage.threads <= architecture.max_threads_per_block;
  return {Resource::Warps, architecture.max_threads_per_sm, usage.threads, allocated,
          legal ? architecture.max_threads_per_sm / allocated : 0};
}

Share register_share(const Architecture& architecture, const Usage& usage) {
  const Count warps = ceil_div(usage.threads, warp_size);
  const Count per_warp = registers_per_warp(architecture, usage.registers);
  Share share{Resource::Registers, architecture.registers_per_sm,
              (Checked(usage.threads) * usage.registers).saturated(),
              (Checked(warps) * per_warp).saturated(), unlimited};
  if (share.allocated == 0) return share;
  const Count checked = (round_up(warps, launch_check_partitions) * per_warp).saturated();
  const bool legal = usage.registers <= architecture.max_registers_per_thread &&
                     checked <= architecture.registers_per_block;
  const Count warps_per_partition =
      architecture.registers_per_sm / architecture.partitions / per_warp;
  share.blocks = legal ? warps_per_partition * architecture.partitions / warps : 0;
  return share;
}

Share shared_share(const Architecture& architecture, const Usage& usage) {
  const Count with_reserve = (Checked(usage.shared()) + architecture.shared_reserved).saturated();
  const Count allocated = round_up(with_reserve, architecture.shared_unit).saturated();
  // The carve-out is a wish: the driver rounds it up to a size that exists and that holds a block.
  const Count wish = std::max(architecture.shared_per_sm * usage.carveout_percent / 100, allocated);
  const auto size = std::ranges::lower_bound(architecture.carveouts, wish);
  const Count capacity = size == architecture.carveouts.end() ? architecture.shared_per_sm : *size;
  Share share{Resource::SharedMemory, capacity, usage.shared(), allocated, unlimited};
  if (allocated > 0)
    share.blocks =
        usage.shared() <= shared_limit(architecture, usage.opt_in) ? capacity / allocated : 0;
  return share;
}

Share barrier_share(const Architecture& architecture, const Usage& usage) {
  const bool limits = architecture.barriers_per_sm > 0 && usage.barriers > 0;
  return {Resource::Barriers, architecture.barriers_per_sm, usage.barriers, usage.barriers,
          limits ? architecture.barriers_per_sm / usage.barriers : unlimited};
}

struct ResourceWords {
  std::string_view key;
  std::string_view name;
};

constexpr auto resource_words = std::to_array<ResourceWords>({{"warps", "warps"},
                                                              {"registers", "registers"},
                                                              {"shared_memory", "shared memory"},
                                                              {"blocks", "block slots"},
                                                              {"barriers", "barriers"}});

}  // namespace

Count registers_per_warp(const Architecture& architecture, Count per_thread) {
  return round_up((Checked(per_thread) * warp_size).saturated(), architecture.register_unit)
      .saturated();
}

Count shared_limit(const Architecture& architecture, bool opt_in) {
  return opt_in ? architecture.shared_per_block_opt_in : architecture.shared_per_block;
}

Occupancy occupancy_of(const Architecture& architecture, const Usage& usage) {
  Occupancy result;
  result.shares = {
      warp_share(architecture, usage), register_share(architecture, usage),
      shared_share(architecture, usage),
      Share{Resource::Blocks, architecture.max_blocks_per_sm, 1, 1, architecture.max_blocks_per_sm},
      barrier_share(architecture, usage)};
  result.blocks_per_sm = std::ranges::min(result.shares, {}, &Share::blocks).blocks;
  result.warps_per_block = ceil_div(usage.threads, warp_size);
  result.warps_per_sm = result.blocks_per_sm * result.warps_per_block;
  result.max_warps_per_sm = architecture.max_threads_per_sm / warp_size;
  result.max_threads_per_block = largest_block(architecture, usage.registers);
  return result;
}

std::vector<Resource> Occupancy::limiters() const {
  std::vector<Resource> result;
  for (const Share& each : shares) {
    if (each.blocks == blocks_per_sm) result.push_back(each.resource);
  }
  return result;
}

std::string_view resource_key(Resource resource) {
  return resource_words.at(static_cast<std::size_t>(resource)).key;
}

std::string_view resource_name(Resource resource) {
  return resource_words.at(static_cast<std::size_t>(resource)).name;
}

std::string limiters_text(const Occupancy& occupancy) {
  std::vector<std::string> names;
  for (const Resource resource : occupancy.limiters()) names.emplace_back(resource_name(resource));
  return listed(names, "and");
}

std::optional<Waves> waves_of(const Gpu& gpu, const Occupancy& occupancy, Count blocks) {
  const Waves waves{blocks, gpu.sm_count * occupancy.blocks_per_sm};
  if (waves.blocks == 0 || waves.blocks_per_wave == 0) return {};
  return waves;
}

}  // namespace gridlens
