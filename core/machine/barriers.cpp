#include "core/machine/barriers.h"

#include "core/machine/block.h"
#include "core/machine/bypass.h"
#include "core/machine/decoder.h"
#include "core/machine/meetings.h"
#include "core/machine/recorder.h"

namespace gridlens::machine {
namespace {

Pc site_in_kernel(const Path& path) {
  if (path.callers.empty()) return path.pc - 1;
  return path.callers.size() == 1 ? path.frame.call : path.callers[1].call;
}

enum BarrierMode : std::uint8_t { Aligned = 1, Waits = 2, Counted = 4, Reduces = 8 };
constexpr int reduction_shift = 4;

void arrive_at_barrier(Step& step) {
  const Word mode = step.op->mode;
  const Barriers::Arrival arrival{
      .barrier = step.uniform(0) % Barriers::count,
      .threads = (mode & Counted) != 0 ? step.uniform(1) : 0,
      .waits = (mode & Waits) != 0,
      .aligned = (mode & Aligned) != 0,
      .votes = (mode & Reduces) != 0 ? mask_of(step.value(step.op->sources.back())) : 0};
  step.block.barriers.arrive(step, arrival);
}

void finish_reduction(Step& step) {
  const auto [yes, cast] = step.block.barriers.last_votes();
  const std::array<Count, 3> outcomes{yes, yes == cast ? 1 : 0, yes > 0 ? 1 : 0};
  step.set_all(0, outcomes.at(step.op->mode >> reduction_shift));
}

void decode_warp_barrier(Decoder& decoder) {
  decoder.modifiers().need_one({"sync"});
  decoder.need_operands(1, 1);
  decoder.add_source(0);
  decoder.op().execute = [](Step& step) { meet_lanes(step, members_in(step, 0)); };
}

void decode_barrier(Decoder& decoder) {
  Modifiers& modifiers = decoder.modifiers();
  Op& op = decoder.op();
  op.parts_lanes = true;
  if (modifiers.take("warp")) {
    decode_warp_barrier(decoder);
    return;
  }
  modifiers.ignore({"cta"});
  if (modifiers.take("aligned") || decoder.instruction().opcode == "bar") op.mode |= Aligned;
  const unsigned kind = modifiers.need_one({"sync", "arrive", "red"});
  if (kind != 1) op.mode |= Waits;
  const std::size_t extra = kind == 2 ? 2 : 0;
  decoder.need_operands(1 + extra, 2 + extra);
  if (decoder.operand_count() == 2 + extra) op.mode |= Counted;
  if (kind == 2) {
    op.mode |= Reduces | modifiers.need_one({"popc", "and", "or"}) << reduction_shift;
    modifiers.need_type();
    require(decoder.add_results(0) == 1);
    op.finish = finish_reduction;
  }
  for (std::size_t i = extra / 2; i < decoder.operand_count(); ++i) decoder.add_source(i);
  op.execute = arrive_at_barrier;
}

void decode_fence(Decoder& decoder) {
  const ptx::Instruction& instruction = decoder.instruction();
  decoder.modifiers().take_all();
  decoder.op().mode = instruction.has("cta") ? 1 : 0;
  decoder.op().execute = [](Step& step) {
    step.block.ordering.fence(step.warp.index, step.lanes, step.op->mode != 0);
  };
  if (instruction.has("proxy") || instruction.has("acquire")) decoder.op().execute = [](Step&) {};
}

}  // namespace

std::span<const Opcode> barrier_opcodes() {
  static constexpr auto opcodes = std::to_array<Opcode>({{"bar", decode_barrier},
                                                         {"barrier", decode_barrier},
                                                         {"membar", decode_fence},
                                                         {"fence", decode_fence}});
  return opcodes;
}

void Barriers::start(std::size_t warps) {
  for (const unsigned number : LanesOf(std::exchange(in_use_, 0))) barriers_.at(number) = {};
  live_warps_ = all_lanes >> (max_block_warps - warps);
  exits_.clear();
}

void Barriers::arrive(Step& step, const Arrival& arrival) {
  Block& block = step.block;
  Barrier& barrier = barriers_.at(arrival.barrier);
  in_use_ |= bit(arrival.barrier);
  barrier.threads = arrival.threads;
  if (!barrier.site) {
    barrier.site = site_in_kernel(step.path);
    barrier.op = step.op;
    barrier.first = block.party(step.warp, step.path, step.lanes);
  } else if (arrival.aligned && arrival.threads == 0 && !same_in_source(*barrier.op, *step.op)) {
    block.report_fault({.kind = Fault::Kind::DivergentBarrier,
                        .party = barrier.first,
                        .other = block.party(step.warp, step.path, step.lanes),
                        .detail = "waits at another barrier",
                        .count = std::popcount(step.lanes)});
  }
  if (arrival.threads != 0)
    barrier.knowledge =
        joined(barrier.knowledge, block.ordering.release(step.warp.index, step.lanes));
  barrier.votes.yes += std::popcount(arrival.votes & step.lanes);
  barrier.votes.cast += std::popcount(step.lanes);
  barrier.partial[step.warp.index] |= step.lanes;
  step.wait(arrival.waits ? Path::State::AtBarrier : Path::State::Ready,
            arrival.waits ? arrival.barrier : 0);
  advance(block, arrival.barrier, step.warp);
}

void Barriers::exited(const Step& step) {
  if (step.warp.live == 0) live_warps_ &= ~bit(step.warp.index);
  const auto [exit, fresh] = exits_.try_emplace(step.path.pc - 1);
  if (fresh) exit->second.party = step.block.party(step.warp, step.path, step.lanes);
  exit->second.threads += std::popcount(step.lanes);
  for (const unsigned number : LanesOf(in_use_)) advance(step.block, number, step.warp);
}

void Barriers::advance(Block& block, unsigned number, const Warp& warp) {
  Barrier& barrier = barriers_.at(number);
  Mask& lanes = barrier.partial[warp.index];
  if (lanes != 0 && (warp.live & ~lanes) == 0) {
    lanes = 0;
    barrier.complete_warps |= bit(warp.index);
    ++barrier.arrivals;
  }
  const bool enough = barrier.threads != 0 && barrier.arrivals * warp_size >= barrier.threads;
  if (barrier.arrivals > 0 && (enough || (live_warps_ & ~barrier.complete_warps) == 0))
    open(block, number);
}

void Barriers::open(Block& block, unsigned number) {
  Barrier& barrier = barriers_.at(number);
  const Barrier opened = std::exchange(barrier, {.partial = barrier.partial});
  last_votes_ = opened.votes;
  if (opened.threads == 0) {
    block.ordering.sync_block();
    check_exits(block, opened.site.value_or(0), opened.first);
  }
  bool recorded = block.recorder == nullptr;
  for (const unsigned index : LanesOf(opened.complete_warps)) {
    Warp& warp = block.warps[index];
    for (Path& path : warp.paths) {
      if (path.state != Path::State::AtBarrier || path.awaited != number) continue;
      Step step = block.waiting_step(warp, path);
      if (!std::exchange(recorded, true)) block.recorder->record_barrier(step);
      block.ordering.acquire(index, path.lanes, opened.knowledge);
      if (step.op->finish != nullptr) step.op->finish(step);
      // The warp that came last must not run ahead of the first.
      step.wait(Path::State::Polling);
    }
  }
  block.note_progress();
}

void Barriers::check_exits(Block& block, Pc site, const Fault::Party& waiting) {
  for (const auto& [pc, exit] : std::exchange(exits_, {})) {
    const auto [known, fresh] = bypasses_.try_emplace({site, pc});
    if (fresh) known->second = goes_round(block.program, site, pc);
    if (!known->second) continue;
    block.report_fault({.kind = Fault::Kind::DivergentBarrier,
                        .party = waiting,
                        .other = exit.party,
                        .detail = going_round,
                        .count = exit.threads});
  }
}

Fault Barriers::deadlock(const Block& block) const {
  Fault fault{.kind = Fault::Kind::DivergentBarrier, .detail = "never comes, so the block hangs"};
  std::optional<Mask> first_barrier;
  for (const Warp& warp : block.warps) {
    for (const Path& path : warp.paths) {
      if (!first_barrier) {
        first_barrier = path.awaited;
        fault.party = barriers_.at(path.awaited).first;
      } else if (!fault.other && path.awaited != first_barrier) {
        fault.other = block.party(warp, path, path.lanes);
      }
    }
  }
  return fault;
}

}  // namespace gridlens::machine
