#include "core/examine/grown_grid.h"

#include <algorithm>

namespace gridlens {
namespace {

/// Whether the first trace touches an element of a buffer that the second does not.
bool touches_more(const Trace& one, const Trace& other) {
  for (std::size_t i = 0; i < one.arrays.size(); ++i) {
    const auto& ours = one.arrays[i].footprint;
    if (!ours) continue;
    const Footprint* theirs = other.arrays.at(i).footprint.get();
    for (const auto& [first, end] : ours->neighbourhoods()) {
      for (Count element = first; element < end; ++element) {
        const ElementUse use = ours->at(element);
        const ElementUse before = theirs == nullptr ? ElementUse{} : theirs->at(element);
        if ((use.read.count > 0 && before.read.count == 0) ||
            (use.written.count > 0 && before.written.count == 0))
          return true;
      }
    }
  }
  return false;
}

class GridAxis {
 public:
  GridAxis(TraceJob& job, Count Dim3::* axis, std::stop_token stop)
      : job_(job), axis_(axis), stop_(std::move(stop)) {}

  /// Doubles, and then halves the step: a block that finds no work has none after it.
  Result<> grow(Count limit) {
    Count length = job_.grid.*axis_;
    Count step = 1;
    ASSIGN_OR_RETURN(const bool stays, length < limit ? must_stay(length) : true);
    for (bool rising = true; !stays && step > 0; step = rising ? 2 * step : step / 2) {
      ASSIGN_OR_RETURN(const bool useful,
                       length + step <= limit ? last_block_adds(length + step) : false);
      if (useful) length += step;
      rising = rising && useful;
    }
    job_.grid.*axis_ = length;
    return {};
  }

 private:
  Result<Trace> block_of(Count length, Count position) {
    job_.grid.*axis_ = length;
    Dim3 index{0, 0, 0};
    index.*axis_ = position;
    return trace_one_block(job_, index, stop_);
  }

  /// Whether the first block gives up work when there is one more, or does not get to its end.
  Result<bool> must_stay(Count length) {
    ASSIGN_OR_RETURN(const Trace before, block_of(length, 0));
    if (before.aborted) return true;
    ASSIGN_OR_RETURN(const Trace after, block_of(length + 1, 0));
    return touches_more(before, after);
  }

  Result<bool> last_block_adds(Count length) {
    ASSIGN_OR_RETURN(const Trace last, block_of(length, length - 1));
    const bool writes = std::ranges::any_of(
        last.arrays, [](const TracedArray& array) { return array.written_elements > 0; });
    const bool sound =
        std::ranges::all_of(last.faults, [](const Fault& fault) { return !fault.is_error(); });
    if (!writes || !sound) return false;
    ASSIGN_OR_RETURN(const Trace previous, block_of(length, length - 2));
    if (!touches_more(last, previous)) return false;
    // An index that wraps round brings a block back to the first one's elements.
    ASSIGN_OR_RETURN(const Trace first, block_of(length, 0));
    return touches_more(last, first);
  }

  TraceJob& job_;
  Count Dim3::* axis_;
  std::stop_token stop_;
};

}  // namespace

Result<Trace> trace_one_block(const TraceJob& job, Dim3 index, const std::stop_token& stop) {
  return trace(job,
               {.blocks = TraceOptions::Blocks::One,
                .block = job.grid.linear(index),
                .footprints = true,
                .threads = 1},
               stop);
}

Result<Dim3> grown_grid(TraceJob job, Dim3 limit, const std::stop_token& stop) {
  for (const auto axis : {&Dim3::x, &Dim3::y, &Dim3::z}) {
    RETURN_IF_ERROR(GridAxis(job, axis, stop).grow(limit.*axis));
  }
  return job.grid;
}

}  // namespace gridlens
