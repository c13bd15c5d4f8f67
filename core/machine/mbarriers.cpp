#include "core/machine/mbarriers.h"

#include "core/machine/block.h"
#include "core/machine/decoder.h"

namespace gridlens::machine {
namespace {

PhaseBarrier& mbarrier_at(const Step& step, std::size_t place, unsigned lane) {
  const auto found = step.block.phase_barriers.find(step.address(place, lane));
  if (found == step.block.phase_barriers.end())
    step.block.abort(step, Fault::Kind::Trap, "an mbarrier that was not initialised");
  return found->second;
}

Count count_in(const Step& step, unsigned lane) {
  return static_cast<std::uint32_t>(step.source(0)[lane]);
}

void init_mbarrier(Step& step) {
  for (const unsigned lane : LanesOf(step.lanes)) {
    const Word address = step.address(0, lane);
    const Array* array = step.block.program.array_at(address);
    if (array == nullptr || array->space != StateSpace::Shared ||
        address - array->base >= static_cast<Word>(array->bytes))
      step.block.abort(step, Fault::Kind::Trap, "an mbarrier outside shared memory");
    step.block.phase_barriers[address] = {count_in(step, lane), count_in(step, lane)};
  }
}

enum ArrivalMode : std::uint8_t { Drops = 1, ExpectsBytes = 2 };

void arrive_at_mbarrier(Step& step) {
  const bool bytes = (step.op->mode & ExpectsBytes) != 0;
  step.set_each(0, [&](unsigned lane) {
    const Count arrivals = bytes ? 1 : count_in(step, lane);
    if ((step.op->mode & Drops) != 0) mbarrier_at(step, 0, lane).expected -= arrivals;
    return signal_mbarrier(step, 0, lane, arrivals, bytes ? count_in(step, lane) : 0);
  });
}

template <int Sign>
void count_transactions(Step& step) {
  for (const unsigned lane : LanesOf(step.lanes))
    signal_mbarrier(step, 0, lane, 0, Sign * count_in(step, lane));
}

/// The state that an arrival gives is the phase, so it and a parity are tested alike.
void test_mbarrier(Step& step) {
  Word digest = step.lanes;
  step.set_each(0, [&](unsigned lane) -> Word {
    const PhaseBarrier& barrier = mbarrier_at(step, 0, lane);
    digest = digest * 31 + barrier.phase + step.address(0, lane) + step.source(0)[lane];
    if (((barrier.phase ^ step.source(0)[lane]) & 1) == 0) return 0;
    step.block.ordering.acquire(step.warp.index, bit(lane), barrier.completed);
    return 1;
  });
  step.block.poll(step, digest);
}

void decode_mbarrier(Decoder& decoder) {
  Modifiers& modifiers = decoder.modifiers();
  Op& op = decoder.op();
  modifiers.ignore({"b64", "cta", "cluster", "release", "acquire", "relaxed", "noComplete"});
  std::size_t next = 0;
  if (const auto drops = modifiers.take_one({"arrive", "arrive_drop"})) {
    op.mode = (*drops == 1 ? Drops : 0) | (modifiers.take("expect_tx") ? ExpectsBytes : 0);
    op.execute = arrive_at_mbarrier;
    require(decoder.add_results(next++) == 1);
  } else if (modifiers.take_one({"test_wait", "try_wait"})) {
    modifiers.ignore({"parity"});
    op.execute = test_mbarrier;
    require(decoder.add_results(next++) == 1);
  } else {
    constexpr std::array<void (*)(Step&), 4> others{init_mbarrier, [](Step&) {},
                                                    count_transactions<1>, count_transactions<-1>};
    op.execute = others.at(modifiers.need_one({"init", "inval", "expect_tx", "complete_tx"}));
  }
  decoder.add_place(next++, modifiers.take_space());
  if (next < decoder.operand_count()) {
    decoder.add_source(next);
  } else {
    op.sources.push_back(decoder.constant(1));
  }
}

}  // namespace

Word signal_mbarrier(Step& step, std::size_t place, unsigned lane, Count arrivals,
                     Count transactions) {
  PhaseBarrier& barrier = mbarrier_at(step, place, lane);
  const Word phase = barrier.phase;
  const unsigned leader = first_lane(step.lanes);
  if (lane == leader || !barrier.arriving ||
      step.address(place, lane) != step.address(place, leader)) {
    barrier.arriving =
        joined(barrier.arriving, step.block.ordering.release(step.warp.index, step.lanes));
  }
  barrier.pending -= arrivals;
  barrier.transactions += transactions;
  if (barrier.pending <= 0 && barrier.transactions == 0) {
    ++barrier.phase;
    barrier.pending = barrier.expected;
    barrier.completed = joined(barrier.completed, std::exchange(barrier.arriving, {}));
  }
  step.block.note_progress();
  return phase;
}

std::span<const Opcode> mbarrier_opcodes() {
  static constexpr auto opcodes = std::to_array<Opcode>({{"mbarrier", decode_mbarrier}});
  return opcodes;
}

}  // namespace gridlens::machine
