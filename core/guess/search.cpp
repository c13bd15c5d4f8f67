#include "core/guess/search.h"

#include <algorithm>
#include <utility>

#include "core/source/lexer.h"

namespace gridlens::guess {
namespace {

constexpr Count most_host_blocks = 4096;
/// Takes the usual sizes to multiples of 256, the largest group of quantised weights.
constexpr Count quantised_scale = 8;

bool is_axis(const Trial& trial, const std::string& name) {
  return std::ranges::none_of(trial.inputs, [&](const Input& input) {
    return input.name == name && input.role != Input::Role::Size;
  });
}

/// The program's own grid may be wrong, and then the user should see that. But a formula that lacks
/// one of the sizes was only half understood.
void prefer_host_grid(Draft& draft, const HostLaunch& host) {
  for (std::size_t axis = 0; axis < host.grid.size(); ++axis) {
    GridAxis& ours = draft.grid.at(axis);
    const std::string& theirs = host.grid[axis];
    const auto blocks = evaluate(theirs, draft.trial.values);
    const Product named = names_in(theirs, draft.trial.values);
    const bool free =
        !ours.guarded && std::ranges::count(draft.trial.inputs, ours.covered[0], &Input::name) == 0;
    if (!blocks || (named.empty() && *blocks > most_host_blocks)) continue;
    if (free && named.empty() && !host.sizes.empty()) continue;
    if (free) draft.trial.values.erase(std::exchange(ours.covered, {}).front());
    // With no guard to go by, we may have taken one size for another.
    if (!ours.guarded && named.size() == 1 && ours.covered.size() == 1) {
      ours.covered = named;
      ours.formula = theirs;
    }
    if (std::ranges::includes(named, names_in(ours.formula, draft.trial.values)))
      ours.formula = theirs;
  }
}

/// At least two whole tiles along each axis, so that the blocks meet.
Names friendly_sizes(const Draft& draft, const Hints& hints) {
  Names values = draft.trial.values;
  const auto axes = std::ranges::count_if(
      values, [&](const auto& entry) { return is_axis(draft.trial, entry.first); });
  const auto grid_axes = std::ranges::count(hints.grid_axes, true);
  if (grid_axes == 0 && axes == 1) {
    for (auto& entry : values) entry.second = draft.trial.block.x;
  }
  for (const GridAxis& axis : draft.grid) {
    if (axis.covered.size() != 1 || axis.tile == 1) continue;
    Count& length = values.at(axis.covered[0]);
    length = std::max(length, axis.tile * (axes == 1 && grid_axes == 1 ? 4 : 2));
    if (!axis.guarded) length = round_up(length, axis.tile).saturated();
    // Equal sizes would hide one that is used in place of another.
    while (std::ranges::count(values, length, &Names::value_type::second) > 1 && axes > 1)
      length += axis.tile;
  }
  return values;
}

bool is_flawless(const Outcome& outcome) {
  const auto has_gaps = [&](const Reach& reach) {
    return outcome.complete && reach.written < reach.end_written - reach.first_written;
  };
  return outcome.faults == 0 && !outcome.idle && std::ranges::none_of(outcome.buffers, has_gaps);
}

/// A launch that does less can lose a real race, so only an overrun is traded for other flaws.
bool improves(const Outcome& outcome, const Outcome& before) {
  if (outcome.idle || outcome.overruns) return false;
  return is_flawless(outcome) || before.overruns || (outcome.faults == 0 && before.idle);
}

Draft draft_for(Bench& bench, Trial trial, const Hints& hints) {
  Draft draft{std::move(trial)};
  draft.trial = draft.at(draft.trial.values);
  draft.grid = grid_for(bench, draft.trial, hints);
  prefer_host_grid(draft, hints.host);
  draft.trial = draft.at(friendly_sizes(draft, hints));
  draft.outcome = bench.run(draft.trial);
  return draft;
}

/// Other readings of the inputs that might mend what went wrong with the first.
std::vector<Trial> other_readings(const Trial& first, const Outcome& outcome) {
  std::vector<Trial> readings;
  // Indices may have to differ from each other, and counters to start from nothing. But indices
  // that differ would hide an update that needs an atomic.
  const bool updates = std::ranges::any_of(
      outcome.buffers, [](const Reach& reach) { return reach.read && reach.written > 0; });
  for (const bool counters : {false, true}) {
    if (!counters && updates && !outcome.overruns) continue;
    Trial other = first;
    for (Input& input : other.inputs) {
      if (input.value == index_fill && !(counters && input.read_only))
        input.value = counters ? "zeros" : "iota";
    }
    if (other.inputs != first.inputs) readings.push_back(other);
  }
  if (!outcome.overruns && !outcome.idle) return readings;
  // The last size may be that of a small window, or all may have to fit in an array or a warp.
  Trial window = first;
  const auto last = std::ranges::find(window.inputs.rbegin(), window.inputs.rend(),
                                      Input::Role::Size, &Input::role);
  if (first.values.size() > 1 && source::among(last->name, "[kKrRsS]")) {
    window.values.erase(last->name);
    *last = {Input::Role::Fixed, last->name, last->type, "3", last->parameter, last->member};
    readings.insert(readings.begin(), window);
  }
  if (outcome.idle) {
    Trial larger = first;
    for (auto& entry : larger.values) entry.second *= quantised_scale;
    readings.push_back(larger);
  }
  for (const Count most : {warp_size, Count{8}}) {
    Trial other = first;
    for (auto& entry : other.values) entry.second = std::min(entry.second, most);
    if (other.values != first.values) readings.push_back(other);
  }
  return readings;
}

void try_blocks(Bench& bench, Trial trial, std::span<const Dim3> blocks, const Hints& hints,
                Draft& best) {
  for (const Dim3 block : blocks) {
    if (is_flawless(best.outcome) || bench.spent()) return;
    trial.block = block;
    // One block shows most faults at a fraction of the cost.
    const Outcome first = bench.glance(Draft{trial}.at(trial.values));
    if (first.overruns || (first.faults > 0 && !best.outcome.overruns)) continue;
    Draft draft = draft_for(bench, trial, hints);
    if (improves(draft.outcome, best.outcome)) best = std::move(draft);
  }
}

}  // namespace

Trial Draft::at(Names values, bool strides) const {
  Trial result = trial;
  Names known = values;
  for (const Input& input : trial.inputs) {
    if (input.role == Input::Role::Fixed)
      known[input.name] = evaluate(input.value, values).value_or(1);
  }
  for (const Input& input : trial.inputs) {
    if (strides && input.role == Input::Role::Stride)
      values[input.name] = std::max<Count>(evaluate(input.value, known).value_or(1), 1);
  }
  const auto blocks = [&](std::size_t axis) {
    return std::max<Count>(evaluate(grid.at(axis).formula, values).value_or(1), 1);
  };
  result.grid = {blocks(0), blocks(1), blocks(2)};
  result.values = std::move(values);
  return result;
}

Draft best_draft(Bench& bench, const Inputs& inputs, const Hints& hints, Count shared) {
  Trial first{.inputs = inputs, .block = hints.blocks.front(), .shared = shared};
  for (const Input& input : inputs) {
    if (input.role == Input::Role::Size)
      first.values[input.name] = evaluate(input.value).value_or(1);
  }
  Draft best = draft_for(bench, first, hints);
  bench.renew();
  try_blocks(bench, first, std::span(hints.blocks).subspan(1), hints, best);
  for (const Trial& other : other_readings(first, best.outcome)) {
    if (best.outcome.faults > 0 || best.outcome.idle)
      try_blocks(bench, other, hints.blocks, hints, best);
  }
  return best;
}

}  // namespace gridlens::guess
