#include "core/plan/accesses.h"

#include <algorithm>

namespace gridlens {
namespace {

constexpr Count sampled_warps = 4;
constexpr Count sampled_turns = 4;

Count offset_by_shape(const Axes& lengths, const Axes& strides, Count element) {
  Count offset = 0;
  for (std::size_t axis = lengths.size(); axis-- > 0; element /= lengths[axis])
    offset += element % lengths[axis] * strides[axis];
  return offset;
}

}  // namespace

bool vectorised(const Plan& plan, const PlannedBuffer& buffer) {
  const auto& strides = buffer.strides_by_shape;
  return plan.work.vector > 1 && strides && !strides->empty() && strides->back() == 1;
}

std::optional<WarpAccess> warp_access(const Plan& plan, const PlannedBuffer& buffer,
                                      const Slot& slot) {
  if (!plan.mapping || !buffer.strides_by_shape) return {};
  const Mapping& mapping = *plan.mapping;
  const Count vector = vectorised(plan, buffer) ? plan.work.vector : 1;
  const Count first_item = slot.item - slot.item % vector;
  // A vector that the tensor's end cuts short is moved an element at a time, by other instructions.
  const auto whole = [&](Count thread) {
    return vector == 1 ||
           mapping.element_of({slot.block, thread, slot.pass, first_item + vector - 1});
  };
  const bool tail = mapping.element_of(slot) && !whole(slot.thread);

  WarpAccess access{.width = buffer.type.bytes * (tail ? 1 : vector), .store = !buffer.read()};
  const Count first_thread = slot.warp() * warp_size;
  for (Count thread = first_thread; thread < std::min(first_thread + warp_size, plan.usage.threads);
       ++thread) {
    const auto element =
        mapping.element_of({slot.block, thread, slot.pass, tail ? slot.item : first_item});
    if (!element || whole(thread) == tail) continue;
    const Count offset =
        buffer.tensor.offset() +
        offset_by_shape(plan.tensor()->lengths(), *buffer.strides_by_shape, *element);
    access.set(thread - first_thread, offset * buffer.type.bytes);
  }
  return access;
}

SectorCost sampled_cost(const Plan& plan, const PlannedBuffer& buffer) {
  SectorCost total;
  if (!plan.mapping) return total;
  const Count step = vectorised(plan, buffer) ? plan.work.vector : 1;
  const Stack& stack = plan.mapping->stack();
  const Count middle = plan.mapping->slot_at({stack.planes / 2, stack.rows / 2, stack.cols / 2})
                           .value_or(Slot{})
                           .block;
  for (const Count block : {Count{0}, middle}) {
    for (Count warp = 0; warp < std::min(plan.occupancy.warps_per_block, sampled_warps); ++warp) {
      for (Count item = 0; item < std::min(plan.work.items, sampled_turns * step); item += step) {
        if (const auto access = warp_access(plan, buffer, {block, warp * warp_size, 0, item}))
          total += sector_cost(*access);
      }
    }
  }
  return total;
}

double overfetch(const Plan& plan) {
  double sum = 0;
  Count buffers = 0;
  for (const PlannedBuffer& buffer : plan.buffers) {
    const SectorCost cost = sampled_cost(plan, buffer);
    if (cost.requests == 0) continue;
    sum += ratio(cost.fetched_bytes(), cost.used_bytes);
    ++buffers;
  }
  return buffers == 0 ? 1 : sum / real(buffers);
}

Axes index_in(const Plan& plan, const PlannedBuffer& buffer, Count element) {
  const Axes by_shape = unravel(element, plan.tensor()->lengths());
  Axes index(buffer.sources.size());
  std::ranges::transform(buffer.sources, index.begin(),
                         [&](const auto& source) { return source ? by_shape[*source] : 0; });
  return index;
}

Count element_from(const Plan& plan, const PlannedBuffer& buffer, const Axes& index) {
  Axes by_shape(plan.tensor()->rank());
  for (std::size_t axis = 0; axis < index.size(); ++axis) {
    if (const auto source = buffer.sources[axis]) by_shape[*source] = index[axis];
  }
  return ravel(by_shape, plan.tensor()->lengths());
}

}  // namespace gridlens
