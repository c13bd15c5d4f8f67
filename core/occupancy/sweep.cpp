#include "core/occupancy/sweep.h"

#include <algorithm>

namespace gridlens {

std::vector<SweepPoint> sweep(const Architecture& architecture, const Usage& usage,
                              Resource resource) {
  std::vector<SweepPoint> points;
  const auto vary = [&](Count first, Count last, Count step, auto set) {
    for (Count value = first; value <= last; value += step) {
      Usage changed = usage;
      set(changed, value);
      points.push_back({value, changed, occupancy_of(architecture, changed)});
    }
  };
  if (resource == Resource::Warps) {
    vary(warp_size, architecture.max_threads_per_block, warp_size,
         [](Usage& each, Count value) { each.threads = value; });
  } else if (resource == Resource::Registers) {
    vary(1, architecture.max_registers_per_thread, 1,
         [](Usage& each, Count value) { each.registers = value; });
  } else {
    vary(0, architecture.shared_per_block_opt_in, 1024, [&](Usage& each, Count value) {
      each.static_shared = std::min({each.static_shared, value, architecture.shared_per_block});
      each.dynamic_shared = value - each.static_shared;
      each.opt_in = each.opt_in || value > architecture.shared_per_block;
    });
  }
  return points;
}

}  // namespace gridlens
