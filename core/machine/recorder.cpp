#include "core/machine/recorder.h"

#include <cstring>

#include "core/machine/block.h"

namespace gridlens::machine {
namespace {

constexpr std::size_t max_stretches = 20 * max_replay_events;

}  // namespace

void Recorder::record_op(const Step& step) {
  if (!step.op->counted) return;
  WarpClock& clock = clocks_.at(step.warp.index);
  Stretch* last = clock.stretch ? &replay.stretches[*clock.stretch] : nullptr;
  if (last == nullptr || last->lanes != step.lanes || last->source != step.op->source ||
      last->ends_at_barrier) {
    if (replay.stretches.size() == max_stretches) throw ReplayFull();
    clock.stretch = replay.stretches.size();
    last = &replay.stretches.emplace_back(
        Stretch{step.warp.index, clock.instructions, 0, step.lanes, step.op->source});
  }
  ++last->length;
  ++clock.instructions;
}

Event& Recorder::add_event(const Step& step) {
  if (replay.events.size() == max_replay_events) throw ReplayFull();
  return replay.events.emplace_back(Event{.warp = step.warp.index,
                                          .step = step.block.steps(),
                                          .warp_step = clocks_.at(step.warp.index).instructions,
                                          .source = step.op->source,
                                          .ptx_line = step.op->instruction->line});
}

void Recorder::record_access(const Step& step, const Transfer& transfer, const Array& array,
                             Mask lanes) {
  if (!array.number || array.space == StateSpace::Const) return;
  Event& event = add_event(step);
  const bool in_shared = array.space == StateSpace::Shared;
  const Count width = transfer.access.width;
  event.flow = in_shared ? step.op->memory.in_shared : step.op->memory.in_global;
  event.array = *array.number;
  event.origin = static_cast<Count>(array.base % shared_period);
  event.access = {.width = width,
                  .space = in_shared ? Space::Shared : Space::Global,
                  .store = transfer.action != Action::Read};
  event.values.resize(warp_size * width);
  for (const unsigned lane : LanesOf(lanes)) {
    event.access.set(lane, transfer.offset(lane, array) + event.origin);
    std::memcpy(&event.values[lane * width], transfer.bytes[lane].data(), width);
  }
}

void Recorder::record_barrier(const Step& step) {
  add_event(step).barrier = true;
  for (const Warp& warp : step.block.warps) {
    const auto stretch = clocks_.at(warp.index).stretch;
    const bool waits = std::ranges::any_of(warp.paths, [&](const Path& path) {
      return path.state == Path::State::AtBarrier && path.awaited == step.path.awaited;
    });
    if (stretch && waits) replay.stretches[*stretch].ends_at_barrier = true;
  }
}

}  // namespace gridlens::machine
