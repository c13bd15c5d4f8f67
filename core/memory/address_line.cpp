#include "core/memory/address_line.h"

#include <algorithm>
#include <cstdlib>

#include "core/math/diophantine.h"

namespace gridlens {
namespace {

/// The axes that move through memory, fastest first.
std::vector<std::size_t> moving_axes(const Tensor& tensor) {
  std::vector<std::size_t> axes;
  for (std::size_t axis = tensor.rank(); axis-- > 0;) {
    if (tensor.lengths()[axis] > 1 && tensor.strides()[axis] != 0) axes.push_back(axis);
  }
  std::ranges::stable_sort(axes, {},
                           [&](std::size_t axis) { return std::abs(tensor.strides()[axis]); });
  return axes;
}

std::vector<Term> terms_of(const Tensor& tensor) {
  std::vector<Term> terms(tensor.rank());
  for (std::size_t axis = 0; axis < terms.size(); ++axis)
    terms[axis] = {tensor.strides()[axis], 0, tensor.lengths()[axis] - 1};
  return terms;
}

/// The first offset from `from` on that holds an element, or `end`.
Count next_used(const Tensor& tensor, Count from, Count end) {
  std::vector<Term> terms = terms_of(tensor);
  terms.push_back({-1, 0, 0});  // Slack: how far past `from` the element may lie.
  Count low = 0;
  for (Count high = end - from; low < high;) {
    terms.back().high = low + (high - low) / 2;
    if (solve(terms, from - tensor.offset())) {
      high = terms.back().high;
    } else {
      low = terms.back().high + 1;
    }
  }
  return from + low;
}

}  // namespace

std::vector<AddressRun> address_runs(const Tensor& tensor, Count first, Count end,
                                     std::size_t most) {
  const std::vector<std::size_t> axes = moving_axes(tensor);
  std::vector<AddressRun> runs;
  for (; first < end && runs.size() < most; first = runs.back().end) {
    AddressRun run{first, first + 1, tensor.index_at(first)};
    if (!run.index) {
      run.end = next_used(tensor, first + 1, end);
    } else if (!axes.empty()) {
      const Count stride = tensor.strides()[axes.front()];
      const Count at = (*run.index)[axes.front()];
      run.step = std::abs(stride);
      run.end = std::min(
          end, first + 1 + run.step * (stride > 0 ? tensor.lengths()[axes.front()] - 1 - at : at));
    }
    runs.push_back(std::move(run));
  }
  return runs;
}

Count line_pitch(const Tensor& tensor) {
  const std::vector<std::size_t> axes = moving_axes(tensor);
  return axes.size() < 2 ? tensor.span() : std::abs(tensor.strides()[axes[1]]);
}

std::optional<Axes> twin_of(const Tensor& tensor, const Axes& index) {
  for (std::size_t axis = 0; axis < tensor.rank(); ++axis) {
    for (const bool after : {true, false}) {
      std::vector<Term> terms = terms_of(tensor);
      (after ? terms[axis].low : terms[axis].high) = index[axis] + (after ? 1 : -1);
      if (auto twin = solve(terms, tensor.offset_of(index) - tensor.offset())) return twin;
    }
  }
  return {};
}

std::optional<Count> wasted_elements(const Tensor& tensor) {
  if (tensor.elements() == 0) return 0;
  Axes lengths;
  Axes strides;
  for (const std::size_t axis : moving_axes(tensor)) {
    lengths.push_back(tensor.lengths()[axis]);
    strides.push_back(tensor.strides()[axis]);
  }
  const auto stored = Tensor::make(lengths, strides);
  if (!stored || stored->elements() > tensor.span() || stored->overlap()) return {};
  return tensor.span() - stored->elements();
}

}  // namespace gridlens
