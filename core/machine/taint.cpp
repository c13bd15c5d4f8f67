#include "core/machine/taint.h"

#include "core/machine/block.h"

namespace gridlens::machine {
namespace {

constexpr int thread_shift = window_bits;
constexpr int pc_shift = thread_shift + 10;

const Lanes& source_taints(const Step& step, Ref ref) {
  static constexpr Lanes clean{};
  return ref < 0 ? clean : taints_of(step, ref);
}

Lanes computed_taints(const Step& step) {
  Lanes taints{};
  const auto& sources = step.op->sources;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const Lanes& own = source_taints(step, sources[i]);
    for (unsigned lane = 0; lane < lane_count; ++lane) {
      const bool dropped =
          step.op->role == Op::Role::Selects && i == ((step.source(2)[lane] & 1) != 0 ? 1U : 0U);
      if (!dropped && own[lane] != 0) taints[lane] = own[lane];
    }
  }
  return taints;
}

}  // namespace

Word taint_for(const Step& step, unsigned lane, Word address) {
  return (address & window_mask) | Word{step.warp.thread(lane)} << thread_shift |
         Word{step.block.program.pc_of(*step.op)} << pc_shift;
}

Lanes& taints_of(const Step& step, Ref ref) {
  step.warp.taints.resize(step.warp.registers.size());
  return step.warp.taints[step.path.frame.first_register + ref];
}

void report_taints(const Step& step, const Lanes& taints, Mask lanes) {
  Block& block = step.block;
  for (const unsigned lane : LanesOf(lanes)) {
    const Word taint = taints[lane];
    const Word address = window_of(StateSpace::Shared) + (taint & window_mask);
    const Array* array = taint == 0 ? nullptr : block.program.array_at(address);
    if (array == nullptr) continue;
    const Op& read = block.program.ops[taint >> pc_shift];
    const auto thread = static_cast<Count>(taint >> thread_shift) % max_block_threads;
    block.report_fault({.kind = Fault::Kind::UninitializedRead,
                        .party = {{block.index(), thread}, read.source, "reads"},
                        .array = array->number,
                        .offset = static_cast<Count>(address - array->base),
                        .width = read.memory.item_bytes});
  }
}

void spread_taint(const Step& step) {
  const Op& op = *step.op;
  Mask lanes = step.lanes;
  if (op.guarded) {
    report_taints(step, taints_of(step, op.guard), lanes);
    lanes &= mask_of(step.frame[op.guard]) ^ (op.guard_negated ? all_lanes : 0);
  }
  for (const Place& place : op.places) report_taints(step, source_taints(step, place.base), lanes);
  if (op.role == Op::Role::Forwards) return;
  Lanes taints = computed_taints(step);
  if (op.role == Op::Role::Uses) report_taints(step, std::exchange(taints, {}), lanes);
  for (const Ref result : op.results) blend(taints_of(step, result), taints, lanes);
}

}  // namespace gridlens::machine
