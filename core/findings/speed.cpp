#include <fmt/format.h>

#include "core/findings/rules.h"
#include "core/launch/grid.h"

namespace gridlens {
namespace {

void partial_warp(const Plan& plan, Findings& findings) {
  const Count threads = plan.usage.threads;
  if (threads % warp_size == 0 || threads > plan.gpu.architecture.max_threads_per_block) return;
  const Count lanes = round_up(threads, warp_size).saturated();
  // A few spare lanes in a large block, or in a launch of one block, cost nothing that shows.
  const bool costly =
      (lanes - threads) * 8 >= lanes && (plan.grid.volume() > 1 || plan.tensor() == nullptr);
  findings.push_back(
      {"partial_warp",
       costly ? Severity::Warning : Severity::Note,
       "The block is not whole warps",
       fmt::format(
           "A block of {} takes {} of 32 lanes, so {} of {} lanes never run. Use a multiple of 32.",
           counted(threads, "thread"), counted(lanes / warp_size, "warp"), lanes - threads, lanes),
       {block_fix(plan, resized_block(plan.work.block, lanes))}});
}

}  // namespace

Findings speed_findings(const Plan& plan) { return apply_rules(plan, {partial_warp}); }

}  // namespace gridlens
