#include "core/machine/block.h"
#include "core/machine/decoder.h"
#include "core/machine/meetings.h"
#include "core/machine/taint.h"

// The instructions in which lanes meet. Each lane offers its first source when it comes, and takes
// its result when all are there.

namespace gridlens::machine {
namespace {

using U32 = std::uint32_t;

/// The lanes that this one has met.
Mask partners(const Step& step, unsigned lane) {
  return static_cast<Mask>(step.value(step.op->sources.back())[lane]) & step.path.awaited;
}

void offer(Step& step) {
  blend(step.warp.offered, step.source(0), step.lanes);
  if (step.block.tainted) {
    const Ref offered = step.op->sources[0];
    blend(step.warp.offered_taints, offered < 0 ? Lanes{} : taints_of(step, offered), step.lanes);
  }
  meet_lanes(step, members_in(step, step.op->sources.size() - 1));
}

struct ShuffleSource {
  unsigned lane;
  bool in_range;
};

ShuffleSource shuffle_source(Word mode, int lane, Word b, Word c) {
  const auto offset = static_cast<int>(b & 31);
  const auto segment = static_cast<int>((c >> 8) & 31);
  const int bound = (lane & segment) | (static_cast<int>(c & 31) & ~segment);
  const std::array wanted{lane - offset, lane + offset, lane ^ offset,
                          (lane & segment) | (offset & ~segment)};
  const int from = wanted[mode];
  const bool in_range = mode == 0 ? from >= bound : from <= bound;
  return {static_cast<unsigned>(in_range ? from : lane), in_range};
}

void finish_shuffle(Step& step) {
  for (const unsigned lane : LanesOf(step.lanes)) {
    const auto [from, in_range] = shuffle_source(step.op->mode, static_cast<int>(lane),
                                                 step.source(1)[lane], step.source(2)[lane]);
    // PTX leaves the value from an absent lane undefined.
    const bool present = has_lane(step.path.awaited, from);
    step.result(0)[lane] = present ? static_cast<U32>(step.warp.offered[from]) : 0;
    if (step.op->results.size() > 1) step.result(1)[lane] = in_range ? 1 : 0;
    if (step.block.tainted)
      taints_of(step, step.op->results[0])[lane] = present ? step.warp.offered_taints[from] : 0;
  }
}

void finish_vote(Step& step) {
  const Mask yes = mask_of(step.warp.offered);
  step.set_each(0, [&](unsigned lane) -> Word {
    const Mask voters = partners(step, lane);
    const Mask ballot = yes & voters;
    const std::array outcomes{ballot == voters, ballot != 0, ballot == voters || ballot == 0};
    return step.op->mode < outcomes.size() ? static_cast<Word>(outcomes.at(step.op->mode)) : ballot;
  });
}

/// The mode holds the bits of the value that count.
template <bool All>
void finish_match(Step& step) {
  const Lanes& offered = step.warp.offered;
  for (const unsigned lane : LanesOf(step.lanes)) {
    const Mask others = partners(step, lane);
    Mask same = 0;
    for (const unsigned other : LanesOf(others)) {
      if (((offered[other] ^ offered[lane]) & step.op->mode) == 0) same |= bit(other);
    }
    step.result(0)[lane] = All && same != others ? 0 : same;
    if (step.op->results.size() > 1) step.result(1)[lane] = same == others ? 1 : 0;
  }
}

constexpr U32 sign_bit = 1U << 31;

void finish_redux(Step& step) {
  constexpr std::array<U32 (*)(U32, U32), 6> operations{
      [](U32 a, U32 b) { return a + b; },          [](U32 a, U32 b) { return std::min(a, b); },
      [](U32 a, U32 b) { return std::max(a, b); }, [](U32 a, U32 b) { return a & b; },
      [](U32 a, U32 b) { return a | b; },          [](U32 a, U32 b) { return a ^ b; }};
  // Flipping the sign bit makes an unsigned comparison a signed one.
  const U32 flip = static_cast<U32>(step.op->mode) & sign_bit;
  const auto combine = operations.at(step.op->mode & ~Word{sign_bit});
  step.set_each(0, [&](unsigned lane) {
    U32 total = static_cast<U32>(step.warp.offered[lane]) ^ flip;
    for (const unsigned other : LanesOf(partners(step, lane) & ~bit(lane)))
      total = combine(total, static_cast<U32>(step.warp.offered[other]) ^ flip);
    return total ^ flip;
  });
}

void finish_election(Step& step) {
  for (const unsigned lane : LanesOf(step.lanes)) {
    const unsigned leader = first_lane(partners(step, lane));
    step.result(0)[lane] = leader;
    step.result(1)[lane] = lane == leader ? 1 : 0;
  }
}

void read_active_mask(Step& step) { step.set_all(0, step.lanes); }

/// The mask is the last source. The old forms without `.sync` take the lanes that are there.
void decode_meeting(Decoder& decoder, std::size_t values, void (*finish)(Step&)) {
  Op& op = decoder.op();
  const bool has_mask = decoder.modifiers().take("sync");
  const std::size_t operands = 1 + values + (has_mask ? 1 : 0);
  decoder.need_operands(operands, operands);
  require(decoder.add_results(0) > 0);
  for (std::size_t i = 1; i < operands; ++i) decoder.add_source(i);
  if (!has_mask) op.sources.push_back(decoder.prepare(read_active_mask, 0));
  op.execute = offer;
  op.finish = finish;
  op.parts_lanes = true;
}

void decode_shuffle(Decoder& decoder) {
  decoder.op().mode = decoder.modifiers().need_one({"up", "down", "bfly", "idx"});
  decoder.op().role = Op::Role::Forwards;
  decoder.modifiers().need_one({"b32"});
  decode_meeting(decoder, 3, finish_shuffle);
}

void decode_vote(Decoder& decoder) {
  decoder.op().mode = decoder.modifiers().need_one({"all", "any", "uni", "ballot"});
  decoder.modifiers().need_one({"pred", "b32"});
  decode_meeting(decoder, 1, finish_vote);
}

void decode_match(Decoder& decoder) {
  decoder.op().mode = decoder.modifiers().need_one({"b32", "b64"}) == 0 ? all_lanes : ~Word{0};
  const bool all = decoder.modifiers().need_one({"any", "all"}) == 1;
  decode_meeting(decoder, 1, all ? finish_match<true> : finish_match<false>);
}

void decode_redux(Decoder& decoder) {
  const unsigned operation =
      decoder.modifiers().need_one({"add", "min", "max", "and", "or", "xor"});
  const bool is_signed = decoder.modifiers().need_one({"s32", "u32", "b32"}) == 0;
  decoder.op().mode = operation | (is_signed && operation != 0 ? sign_bit : 0);
  decode_meeting(decoder, 1, finish_redux);
}

void decode_election(Decoder& decoder) {
  decode_meeting(decoder, 0, finish_election);
  require(decoder.op().results.size() == 2);
}

void decode_active_mask(Decoder& decoder) {
  decoder.modifiers().need_one({"b32"});
  require(decoder.add_results(0) == 1);
  decoder.op().execute = read_active_mask;
}

}  // namespace

std::span<const Opcode> warp_opcodes() {
  static constexpr auto opcodes = std::to_array<Opcode>({{"shfl", decode_shuffle},
                                                         {"vote", decode_vote},
                                                         {"match", decode_match},
                                                         {"redux", decode_redux},
                                                         {"elect", decode_election},
                                                         {"activemask", decode_active_mask}});
  return opcodes;
}

}  // namespace gridlens::machine
