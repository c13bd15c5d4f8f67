#include <algorithm>

#include <fmt/format.h>

#include "core/findings/rules.h"
#include "core/plan/accesses.h"

namespace gridlens {
namespace {

constexpr Count int32_span = max_int32 + 1;

struct Overflow {
  Count element;  ///< The first that goes wrong; past the end if only idle threads do.
  std::string cause;
};

/// The first index in row-major order at which `base` plus index times strides passes `limit`.
std::optional<Axes> first_beyond(const Axes& lengths, const Axes& strides, Wide base, Wide limit) {
  Wide rest = 0;
  const auto most = [&](std::size_t axis) {
    return Wide{lengths[axis] - 1} * std::max<Count>(strides[axis], 0);
  };
  for (std::size_t axis = 0; axis < lengths.size(); ++axis) rest += most(axis);
  if (base + rest <= limit) return {};
  Axes index(lengths.size());
  for (std::size_t axis = 0; axis < lengths.size(); ++axis) {
    rest -= most(axis);
    if (base + rest <= limit)
      index[axis] = static_cast<Count>((limit - base - rest) / strides[axis] + 1);
    base += Wide{index[axis]} * strides[axis];
  }
  return index;
}

void add_offsets(const Plan& plan, const PlannedBuffer& buffer, std::vector<Overflow>& found) {
  const Tensor& tensor = buffer.tensor;
  Axes negated = tensor.strides();
  for (Count& stride : negated) stride = -stride;
  for (const auto& index :
       {first_beyond(tensor.lengths(), tensor.strides(), tensor.offset(), max_int32),
        first_beyond(tensor.lengths(), negated, -tensor.offset(), int32_span)}) {
    if (!index || tensor.elements() == 0) continue;
    found.push_back(
        {element_from(plan, buffer, *index),
         fmt::format("An int offset into {} first wraps at element {}, whose offset is {}.",
                     buffer.name, element_text(*index), grouped(tensor.offset_of(*index)))});
  }
}

void add_indices(const Plan& plan, std::vector<Overflow>& found) {
  const Axes& lengths = plan.tensor()->lengths();
  const auto named = [&](Count element) { return element_text(unravel(element, lengths)); };
  const std::vector<Coordinate> coordinates = plan.mapping->arithmetic().coordinates;
  Count inner = 1;  // Elements per step of the coordinate.
  for (auto each = coordinates.rbegin(); each != coordinates.rend(); inner *= (each++)->limit) {
    if (each->limit > int32_span) {
      found.push_back({int32_span * inner, fmt::format("An int {} first wraps at element {}.",
                                                       each->name, named(int32_span * inner))});
    } else if ((each->step > 0 ? each->step : each->reach) > int32_span) {
      found.push_back(
          {plan.mapping->elements(), fmt::format("The threads count {} up to {}. In an int the "
                                                 "idle ones wrap below 0 and pass the guard.",
                                                 each->name, grouped(each->reach - 1))});
    }
    if (const Count last_safe = max_int32 - each->step;
        each->step > 0 && each->limit - 1 > last_safe) {
      const Count first = std::max<Count>(last_safe + 1, 0);
      found.push_back(
          {first * inner,
           fmt::format("After element {}, the loop's step of {} takes an int {} past {}. It wraps "
                       "below 0, and the loop goes on.",
                       named(first * inner), grouped(each->step), each->name, grouped(max_int32))});
    }
  }
}

}  // namespace

void index_overflow(const Plan& plan, Findings& findings) {
  const bool typed = given(plan.inputs.index_bits);
  if (mapped_tensor(plan) == nullptr || plan.tensor()->elements() == 0 ||
      (typed && plan.index_bits == 64))
    return;
  std::vector<Overflow> found;
  for (const PlannedBuffer& buffer : plan.buffers) add_offsets(plan, buffer, found);
  if (plan.mapping) add_indices(plan, found);
  if (found.empty()) return;

  Finding finding{"index_overflow",
                  typed ? Severity::Error : Severity::Warning,
                  "32-bit indices overflow",
                  std::ranges::min(found, {}, &Overflow::element).cause,
                  {{"Use 64-bit indices", {{"index-bits", "64"}}}}};
  if (!typed && plan.has_kernel) {
    finding.severity = Severity::Note;
    finding.message += " This kernel switches to 64-bit indices by itself.";
  } else {
    finding.message += " Use 64-bit indices, and cast before multiplying.";
  }
  findings.push_back(std::move(finding));
}

}  // namespace gridlens
