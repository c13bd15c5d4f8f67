#include "core/machine/transfer.h"

#include <cstring>

#include "core/machine/array_access.h"
#include "core/machine/block.h"
#include "core/machine/recorder.h"
#include "core/machine/taint.h"

namespace gridlens::machine {
namespace {

/// Memory that some lanes aim at.
struct Target {
  Word base = 0;
  Count bytes = 0;
  std::optional<std::size_t> number;  ///< In the trace's arrays.
  std::string_view name;              ///< For memory that has no number.
};

/// Reports these lanes and takes them out of the transfer.
void refuse_lanes(const Step& step, Transfer& transfer, Mask lanes, const Target& target,
                  Fault::Kind kind) {
  if (lanes == 0) return;
  Fault fault{.kind = kind,
              .party = step.block.party(step.warp, step.path, lanes),
              .array = target.number,
              .offset = static_cast<Count>(transfer.address(first_lane(lanes)) - target.base),
              .width = transfer.access.width,
              .detail = target.number ? "" : std::string(target.name),
              .count = std::popcount(lanes)};
  if (transfer.action == Action::Read) fault.party.action = "reads";
  step.block.report_fault(fault);
  for (const unsigned lane : LanesOf(transfer.action == Action::Write ? 0 : lanes))
    transfer.bytes[lane] = {};
}

/// How many places an access may start at.
Word starts_in(const Transfer& transfer, Count bytes) {
  return bytes < transfer.access.width ? 0 : bytes - transfer.access.width + 1;
}

/// The lanes that lie within the target and are aligned. The others are reported.
Mask admit(const Step& step, Transfer& transfer, Mask lanes, const Target& target) {
  Mask outside = 0;
  Mask misaligned = 0;
  for (const unsigned lane : LanesOf(lanes)) {
    const Word address = transfer.address(lane);
    if (address - target.base >= starts_in(transfer, target.bytes)) outside |= bit(lane);
    if (target.bytes > 0 && (address & (transfer.alignment - 1)) != 0) misaligned |= bit(lane);
  }
  refuse_lanes(step, transfer, outside, target, Fault::Kind::OutOfBounds);
  refuse_lanes(step, transfer, misaligned, target, Fault::Kind::Misaligned);
  return lanes & ~(outside | misaligned);
}

/// Whether `admit` would pass all of the transfer's lanes, as it nearly always would.
bool all_admitted(const Transfer& transfer, const Array& array) {
  Word furthest = 0;
  Word bits = 0;
  for (const unsigned lane : LanesOf(transfer.lanes)) {
    furthest = std::max(furthest, transfer.address(lane) - array.base);
    bits |= transfer.address(lane);
  }
  return furthest < starts_in(transfer, array.bytes) && (bits & (transfer.alignment - 1)) == 0;
}

Mask lanes_in_slot(const Transfer& transfer, Mask lanes, Word address) {
  const StateSpace space = space_at(address);
  const int shift = space == StateSpace::Local ? window_bits : slot_bits(space);
  for (const unsigned lane : LanesOf(lanes)) {
    if ((transfer.address(lane) ^ address) >> shift != 0) lanes &= ~bit(lane);
  }
  return lanes;
}

void follow_local_taint(const Step& step, Transfer& transfer, unsigned lane) {
  const MemoryUse& use = step.op->memory;
  for (unsigned item = 0; item < use.items; ++item) {
    const std::pair place{lane, transfer.address(lane) + Word{item} * use.item_bytes};
    if (transfer.action == Action::Write) {
      step.warp.local_taints[place] = transfer.taints[item][lane];
    } else if (const auto found = step.warp.local_taints.find(place);
               found != step.warp.local_taints.end()) {
      transfer.taints[item][lane] = found->second;
      transfer.tainted = true;
    }
  }
}

void access_local(const Step& step, Transfer& transfer, Mask lanes) {
  const Word base = window_of(StateSpace::Local);
  const Mask good =
      admit(step, transfer, lanes, {base, step.path.frame.local_end(), {}, "local memory"});
  for (const unsigned lane : LanesOf(good)) {
    move_lane(step, transfer, lane, &step.warp.locals[lane][transfer.address(lane) - base], false);
    if (step.block.tainted) follow_local_taint(step, transfer, lane);
  }
}

/// A strong write publishes what its thread's last fence made ready, and a strong read takes up
/// what was published there. Real code often leaves out the reader's fence, and GPUs forgive that.
void synchronise(const Step& step, const Transfer& transfer, Publications& publications,
                 Mask lanes) {
  Ordering& ordering = step.block.ordering;
  const MemoryUse& use = step.op->memory;
  if (use.releases) ordering.fence(step.warp.index, lanes, use.block_scope);
  for (const unsigned lane : LanesOf(lanes)) {
    const auto found = transfer.action == Action::Write ? publications.end()
                                                        : publications.find(transfer.address(lane));
    if (found != publications.end()) {
      const Published& there = found->second;
      ordering.acquire(step.warp.index, bit(lane), there.to_device);
      if (there.block == ordering.block())
        ordering.acquire(step.warp.index, bit(lane), there.to_block);
    }
    const Ordering::Fenced* ready = ordering.fenced(step.warp.thread(lane));
    if (transfer.action == Action::Read || ready == nullptr || !ready->to_block) continue;
    Published& there = publications[transfer.address(lane)];
    there = {joined(there.to_device, ready->to_device),
             joined(there.block == ordering.block() ? there.to_block : nullptr, ready->to_block),
             ordering.block()};
  }
}

void mark(std::atomic<bool>& flag) {
  if (!flag.load(std::memory_order_relaxed)) flag = true;
}

void access_array(const Step& step, Transfer& transfer, const Array& array, Mask lanes,
                  bool admitted) {
  Block& block = step.block;
  const bool in_shared = array.space == StateSpace::Shared;
  const bool strong = step.op->memory.strong;
  if (array.space == StateSpace::Const && transfer.action != Action::Read)
    block.abort(step, Fault::Kind::Trap, "a store to " + array.name + ", which is constant");
  if (strong && !in_shared && !block.device.watch.ordered) throw Restart();
  const Mask good =
      admitted ? lanes
               : admit(step, transfer, lanes, {array.base, array.bytes, array.number, array.name});
  (in_shared ? access_shared : access_global)(step, transfer, array, good);
  if (strong)
    synchronise(step, transfer, in_shared ? block.publications : block.device.publications, good);

  Device::Storage& storage = block.device.storage[block.program.index_of(array)];
  if (transfer.action != Action::Write) mark(storage.read);
  if (transfer.action != Action::Read) mark(storage.written);
  if (storage.footprint) {
    storage.footprint->record(transfer.access, good, transfer.action, stamp_of(step, transfer),
                              block.device.budget);
  }
  if (block.recorder != nullptr) block.recorder->record_access(step, transfer, array, lanes);
}

void count_request(const Step& step, WarpAccess& access, Mask in_global, Mask in_shared) {
  OpTally& tally = step.block.report->tallies[step.block.program.pc_of(*step.op)];
  const auto add = [](Traffic& traffic, Count cost, Count ideal) {
    traffic = {traffic.requests + 1, traffic.cost + cost, traffic.ideal + ideal};
  };
  if (in_global != 0) {
    access.active = in_global;
    const SectorCost cost = sector_cost(access);
    add(tally.global, cost.sectors, cost.ideal);
  }
  if (in_shared != 0) {
    access.active = in_shared;
    const BankCost cost = bank_cost(access);
    add(tally.shared, cost.wavefronts, cost.ideal);
  }
}

}  // namespace

Transfer::Transfer(const Step& step, std::size_t place, Action what, Count width)
    : access{.width = width, .store = what != Action::Read},
      lanes(step.lanes),
      action(what),
      alignment(width) {
  const Place where = step.op->places[place];
  const Lanes bases = step.value(where.base);
  for (unsigned lane = 0; lane < lane_count; ++lane)
    access.addresses[lane] = static_cast<Count>(where.address(bases[lane]));
  if (step.block.tainted) taints = {};
}

void perform(Step& step, Transfer& transfer) {
  std::array<Mask, 6> by_space{};
  for (Mask left = transfer.lanes; left != 0;) {
    const Word address = transfer.address(first_lane(left));
    const StateSpace space = space_at(address);
    const Array* array = step.block.program.array_at(address);
    const bool admitted = array != nullptr && all_admitted(transfer, *array);
    const Mask lanes = admitted ? left : lanes_in_slot(transfer, left, address);
    left &= ~lanes;
    // A call's arguments are not followed into it, so passing a value counts as using it.
    if (transfer.action == Action::Write && step.block.tainted &&
        (space == StateSpace::Global || step.op->instruction->has("param"))) {
      for (const Lanes& taints : transfer.taints) report_taints(step, taints, lanes);
    }
    if (space == StateSpace::Local) {
      access_local(step, transfer, lanes);
    } else if (array != nullptr) {
      access_array(step, transfer, *array, lanes, admitted);
      by_space[static_cast<std::size_t>(space)] |= lanes;
    } else {
      admit(step, transfer, lanes,
            {window_of(space), 0, {}, space == StateSpace::Shared ? "shared memory" : ""});
    }
  }
  const Mask in_global = by_space[static_cast<std::size_t>(StateSpace::Global)];
  if (transfer.counts) {
    count_request(step, transfer.access, in_global,
                  by_space[static_cast<std::size_t>(StateSpace::Shared)]);
  }
  if (in_global != 0 && step.op->memory.strong && !step.op->results.empty())
    step.block.note_global_poll(step);
}

bool peek(const Step& step, unsigned lane, Word address, std::span<std::byte> into) {
  std::ranges::fill(into, std::byte{});
  const auto copy_from = [&](std::span<const std::byte> memory, Word offset) {
    if (offset > memory.size() || into.size() > memory.size() - offset) return false;
    std::ranges::copy(memory.subspan(offset, into.size()), into.begin());
    return true;
  };
  if (space_at(address) == StateSpace::Local)
    return copy_from(step.warp.locals[lane], address & window_mask);
  const Array* array = step.block.program.array_at(address);
  if (array == nullptr) return false;
  const std::size_t index = step.block.program.index_of(*array);
  const Word offset = address - array->base;
  if (array->space == StateSpace::Shared) return copy_from(step.block.shared[index].bytes, offset);
  if (offset > static_cast<Word>(array->bytes) || into.size() > array->bytes - offset) return false;
  Device::Storage& storage = step.block.device.storage[index];
  if (storage.use != Watch::Use::Written) {
    array->initial->read(static_cast<Count>(offset), into);
    return true;
  }
  GlobalArray::Page& page =
      storage.pages.page(static_cast<Count>(offset) / GlobalArray::page_bytes);
  const std::scoped_lock lock(page.mutex);
  return copy_from(page.bytes, offset % GlobalArray::page_bytes);
}

}  // namespace gridlens::machine
