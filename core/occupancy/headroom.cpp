#include "core/occupancy/headroom.h"

#include <algorithm>

#include <fmt/format.h>

namespace gridlens {
namespace {

bool allows(const Architecture& architecture, const Usage& usage, Resource resource, Count blocks) {
  return occupancy_of(architecture, usage).share(resource).blocks >= blocks;
}

void trim_shared(const Architecture& architecture, Usage& usage, Count blocks) {
  const auto enough = [&] { return allows(architecture, usage, Resource::SharedMemory, blocks); };
  if (!enough() && usage.shared() > architecture.shared_per_block &&
      architecture.shared_per_block_opt_in > architecture.shared_per_block) {
    usage.opt_in = true;
  }
  while (!enough() && usage.carveout_percent < 100) ++usage.carveout_percent;
  if (enough()) return;
  const Count each = architecture.shared_per_sm / blocks;
  const Count most =
      std::clamp<Count>(each - each % architecture.shared_unit - architecture.shared_reserved, 0,
                        shared_limit(architecture, usage.opt_in));
  usage.static_shared = std::min(usage.static_shared, most);
  usage.dynamic_shared = std::min(usage.dynamic_shared, most - usage.static_shared);
}

}  // namespace

std::string change_text(const Usage& from, const Usage& to) {
  std::vector<std::string> changes;
  if (to.threads != from.threads) changes.push_back(counted(to.threads, "thread"));
  if (to.registers != from.registers) changes.push_back(counted(to.registers, "register"));
  if (to.shared() != from.shared())
    changes.push_back(counted(to.shared(), "byte") + " of shared memory");
  if (to.barriers != from.barriers) changes.push_back(counted(to.barriers, "barrier"));
  if (to.carveout_percent != from.carveout_percent)
    changes.push_back(fmt::format("a carve-out of {}%", to.carveout_percent));
  if (to.opt_in != from.opt_in) changes.emplace_back("the opt-in");
  return listed(changes, "and");
}

Count registers_for(const Architecture& architecture, Usage usage, Count blocks) {
  usage.registers = std::min(usage.registers, architecture.max_registers_per_thread);
  while (usage.registers > 1 && !allows(architecture, usage, Resource::Registers, blocks))
    --usage.registers;
  return usage.registers;
}

std::optional<Usage> gain_a_block(const Architecture& architecture, const Usage& usage) {
  const Count wanted = occupancy_of(architecture, usage).blocks_per_sm + 1;
  Usage next = usage;
  next.threads = std::min({usage.threads, architecture.max_threads_per_block,
                           architecture.max_threads_per_sm / warp_size / wanted * warp_size});
  next.registers = registers_for(architecture, next, wanted);
  trim_shared(architecture, next, wanted);
  while (next.barriers > 1 && !allows(architecture, next, Resource::Barriers, wanted))
    --next.barriers;
  if (occupancy_of(architecture, next).blocks_per_sm < wanted) return {};
  return next;
}

}  // namespace gridlens
