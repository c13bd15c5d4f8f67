#include "core/machine/block.h"

#include <fmt/format.h>

#include "core/machine/meetings.h"
#include "core/machine/recorder.h"
#include "core/machine/taint.h"

namespace gridlens::machine {
namespace {

constexpr Count steps_between_checks = 1 << 15;
/// Lanes wait for a spinning path of their warp this long, in case another warp ends the spin.
constexpr Count rounds_before_overtaking = 2;
constexpr Count rounds_before_yielding = 8;
/// A block that looks round several flags sees something new each time, and yet may be waiting.
constexpr Count polls_before_yielding = 1024;
constexpr Pc no_limit = ~Pc{0};

/// Lanes in a call go first, and then those that are furthest behind.
bool goes_first(const Path& a, const Path& b) {
  return a.callers.size() != b.callers.size() ? a.callers.size() > b.callers.size() : a.pc < b.pc;
}

Path* next_path(Warp& warp, bool overtake) {
  Path* first = nullptr;
  for (Path& path : warp.paths) {
    if (path.lanes == 0 || path.waits() || (overtake && path.state == Path::State::Polling))
      continue;
    if (first == nullptr || goes_first(path, *first)) first = &path;
  }
  return first;
}

void merge_paths(std::vector<Path>& paths) {
  for (std::size_t i = 0; i < paths.size(); ++i) {
    for (std::size_t j = 0; j < i && paths[i].lanes != 0; ++j) {
      Path& kept = paths[j];
      const bool together = kept.lanes != 0 && kept.pc == paths[i].pc &&
                            kept.state == paths[i].state && kept.state != Path::State::AtBarrier &&
                            kept.in_same_call(paths[i]);
      if (!together) continue;
      kept.lanes |= std::exchange(paths[i].lanes, 0);
      kept.awaited |= paths[i].awaited;
    }
  }
  std::erase_if(paths, [](const Path& path) { return path.lanes == 0; });
}

std::string action_word(const Op& op) {
  constexpr std::array words{"reads", "writes", "updates"};
  return op.memory.item_bytes == 0 ? "" : words.at(static_cast<std::size_t>(op.memory.action));
}

}  // namespace

void Block::charge(Count bytes) {
  charged_ += bytes;
  device.budget.take(bytes);
}

void Block::enter(Warp& warp, const Path& path) {
  const Frame& frame = path.frame;
  const std::size_t registers = frame.first_register + frame.routine->registers;
  if (registers > warp.registers.size()) {
    if (registers > warp.registers.capacity())
      charge(static_cast<Count>((registers - warp.registers.size()) * sizeof(Lanes)));
    warp.registers.resize(registers);
  }
  for (const unsigned lane : LanesOf(frame.local_end() > 0 ? path.lanes : 0)) {
    warp.registers[frame.first_register + frame_pointer][lane] = frame.first_local;
    std::vector<std::byte>& local = warp.locals[lane];
    if (frame.local_end() > static_cast<Count>(local.capacity()))
      charge(frame.local_end() - std::ssize(local));
    if (frame.local_end() > std::ssize(local)) local.resize(frame.local_end());
  }
}

void Block::start_warp(Warp& warp, unsigned number, Count threads) {
  const Count lanes = std::min<Count>(threads - Count{number} * warp_size, warp_size);
  warp.index = number;
  warp.live = all_lanes >> (warp_size - lanes);
  warp.paths.reserve(lane_count + 1);
  warp.paths.assign(1, {.lanes = warp.live, .frame = {program.routines.data()}});
  // Nothing of the last block may show, not even to a kernel that reads what it never set.
  warp.registers.clear();
  warp.taints.clear();
  warp.local_taints.clear();
  for (std::vector<std::byte>& local : warp.locals) local.clear();
  warp.offered_taints = {};
  warp.polls.clear();
  warp.copies.clear();
  warp.committed_groups = {};
  enter(warp, warp.paths.front());
}

void Block::start_shared_memory() {
  shared.resize(program.arrays.size());
  for (const std::size_t array : program.slots[static_cast<std::size_t>(StateSpace::Shared)]) {
    const Count bytes = program.arrays[array].bytes;
    const Count cells = (bytes >> device.watch.arrays[array].cell_bits) + 1;
    if (shared[array].cells.empty()) charge(bytes + cells * Count{sizeof(SharedArray::Cell)});
    shared[array].bytes.assign(bytes, {});
    shared[array].cells.assign(cells, {});
    shared[array].taints.clear();
  }
  phase_barriers.clear();
  publications.clear();
}

void Block::start(Ordinal ordinal, Report& into, Recorder* observer) {
  report = &into;
  recorder = observer;
  ++report->blocks;
  index_ = block_at(device.blocks, ordinal);
  steps_ = next_check_ = idle_rounds_ = 0;
  tainted = dependent_ = incomplete_ = false;
  ordering.start(ordinal);
  start_shared_memory();
  const Count threads = device.job.block.volume();
  warps.resize(ceil_div(threads, warp_size));
  barriers.start(warps.size());
  for (unsigned number = 0; number < warps.size(); ++number)
    start_warp(warps[number], number, threads);
}

bool Block::run() try {
  global_polls_ = 0;
  changed_global_ = false;
  while (std::ranges::any_of(warps, [](const Warp& warp) { return warp.live != 0; })) {
    ++idle_rounds_;
    bool ran = false;
    for (Warp& warp : warps) ran |= run_warp(warp);
    if (!ran) break_deadlock();
    if (idle_rounds_ >= rounds_before_yielding || global_polls_ >= polls_before_yielding)
      return false;
  }
  return true;
} catch (const Incomplete&) {
  return true;
}

bool Block::run_warp(Warp& warp) {
  for (Path& path : warp.paths) {
    if (path.state == Path::State::Polling) path.state = Path::State::Ready;
  }
  for (bool ran = false;; ran = true) {
    merge_paths(warp.paths);
    if (settle_lanes(*this, warp)) merge_paths(warp.paths);
    Path* first = next_path(warp, idle_rounds_ > rounds_before_overtaking);
    if (first == nullptr || first->state == Path::State::Polling) return ran;
    Pc until = no_limit;
    for (const Path& other : warp.paths) {
      if (&other != first && !other.waits() && other.pc >= first->pc && other.in_same_call(*first))
        until = std::min(until, other.pc);
    }
    run_path(warp, *first, until);
  }
}

void Block::run_path(Warp& warp, Path& path, Pc until) {
  Step step = step_for(warp, path);
  const Op* const ops = program.ops.data();
  OpTally* const tallies = report->tallies.data();
  const int active = std::popcount(path.lanes);
  do {
    take_step();
    ++tallies[path.pc].warps;
    tallies[path.pc].threads += active;
    const Op& op = ops[path.pc++];
    step.op = &op;
    step.lanes = path.lanes;
    if (recorder != nullptr) recorder->record_op(step);
    if (tainted) spread_taint(step);
    if (op.guarded) {
      step.lanes &= mask_of(step.frame[op.guard]) ^ (op.guard_negated ? all_lanes : 0);
      if (step.lanes == 0) continue;
      if (op.parts_lanes && step.lanes != path.lanes) step.fork(path.lanes & ~step.lanes, path.pc);
    }
    op.execute(step);
  } while (!step.reschedule && path.pc < until);
}

void Block::check_limits() {
  if (device.stop.stop_requested() || device.abandoned) throw Interruption();
  const Count most = device.options.max_block_steps;
  if (steps_ > most) {
    give_up(fmt::format("after {}", counted(most, "step")));
    throw Incomplete();
  }
  next_check_ = std::min(steps_ + steps_between_checks, most);
}

void Block::give_up(const std::string& detail) {
  Fault fault{.kind = Fault::Kind::StepLimit, .detail = detail};
  for (Warp& warp : warps) {
    const Path* path = next_path(warp, false);
    if (path == nullptr) continue;
    fault.party = party(warp, *path, path->lanes);
    break;
  }
  fault.party.action.clear();
  end_after(fault);
}

void Block::end_after(const Fault& fault) {
  report_fault(fault);
  if (!dependent_ || fault.kind == Fault::Kind::Unsupported) throw Abort();
  for (Warp& warp : warps) warp.live = 0;
}

void Block::break_deadlock() {
  for (Warp& warp : warps) {
    if (settle_lanes(*this, warp, true)) return;
  }
  end_after(barriers.deadlock(*this));
  throw Incomplete();
}

void Block::note_global_poll(Step& step) {
  dependent_ = !device.whole();
  if (++global_polls_ >= polls_before_yielding) step.wait(Path::State::Polling);
}

void Block::poll(Step& step, Word digest) {
  const auto [last, fresh] = step.warp.polls.try_emplace(step.path.pc, digest);
  if (fresh || std::exchange(last->second, digest) != digest) {
    note_progress();
  } else {
    step.wait(Path::State::Polling);
  }
}

Fault::Party Block::party(const Warp& warp, const Path& path, Mask lanes) const {
  const Op& op = program.ops[std::max(path.pc, path.frame.routine->entry + 1) - 1];
  Fault::Party who{{index_, warp.thread(first_lane(lanes))}, op.source, action_word(op)};
  // A library's function has no line of the user's, but its call has.
  Pc call = path.frame.call;
  for (auto caller = path.callers.rbegin(); who.source.line == 0 && caller != path.callers.rend();
       ++caller)
    who.source = program.ops[std::exchange(call, caller->call)].source;
  return who;
}

Fault::Party Block::party(const Stamp& stamp) const {
  const Op& op = program.ops[stamp.pc()];
  return {{block_at(device.blocks, stamp.block), stamp.thread()}, op.source, action_word(op)};
}

void Block::report_fault(const Fault& fault) {
  if (!dependent_ || fault.kind == Fault::Kind::Unsupported) {
    report->add(fault);
  } else if (!std::exchange(incomplete_, true)) {
    ++report->incomplete_blocks;
  }
}

void Block::abort(const Step& step, Fault::Kind kind, std::string detail) {
  Fault fault{
      .kind = kind, .party = party(step.warp, step.path, step.lanes), .detail = std::move(detail)};
  fault.party.action.clear();
  end_after(fault);
  throw Incomplete();
}

}  // namespace gridlens::machine
