#include "core/guess/grid.h"

#include <algorithm>

#include <fmt/format.h>

namespace gridlens::guess {
namespace {

/// Beyond the work of any trial, and near enough that an `int` index does not overflow.
constexpr Count far_block = 60'000;
constexpr Count large_factor = 16;
constexpr Count free_axis_blocks = 4;

Dim3 along(std::size_t axis, Count value, Count others) {
  std::array<Count, 3> values{others, others, others};
  values.at(axis) = value;
  return {values[0], values[1], values[2]};
}

/// Whether a block reads and writes each buffer.
std::vector<bool> habits_of(const Outcome& outcome) {
  std::vector<bool> habits;
  for (const Reach& reach : outcome.buffers)
    habits.insert(habits.end(), {reach.read, reach.written > 0});
  return habits;
}

bool is_size(const Trial& trial, const std::string& name) {
  return std::ranges::any_of(trial.inputs, [&](const Input& input) {
    return input.name == name && input.role == Input::Role::Size;
  });
}

/// A guard shows in that the blocks past some index behave like one that is far away.
std::optional<GridAxis> guarded_axis(Bench& bench, Trial trial, std::size_t axis) {
  trial.grid = along(axis, far_block + 1, 1);
  const Outcome far = bench.glance(trial, along(axis, far_block, 0));
  const auto idle = [&](const Trial& tried, Count block) {
    return block >= far_block || bench.spent() ||
           habits_of(bench.glance(tried, along(axis, block, 0))) == habits_of(far);
  };
  const auto busy_blocks = [&](const Trial& tried, Count least) {
    return least_passing(least, far_block, [&](Count block) { return idle(tried, block); });
  };
  const Count blocks = busy_blocks(trial, 0);
  if (blocks == 0) return {};
  GridAxis result{.formula = std::to_string(blocks)};
  for (const auto& [name, value] : trial.values) {
    // With a single block, the tile may be many times the size.
    if (!is_size(trial, name) ||
        idle(trial.scaled(name, blocks == 1 ? 4 * large_factor : 4), blocks))
      continue;
    result.covered.push_back(name);
    if (!idle(trial.scaled(name, 4), 6 * blocks)) result.covered.push_back(name);
  }
  if (result.covered.empty()) {
    const bool writes = std::ranges::any_of(far.buffers, &Reach::written);
    return writes ? std::nullopt : std::optional(result);
  }
  // The quotient of a larger size gives the tile more exactly.
  const Trial larger =
      blocks < large_factor ? trial.scaled(result.covered.back(), large_factor) : trial;
  const Count work = value_of(result.covered, larger.values);
  const Count needed = busy_blocks(larger, blocks);
  // A guard that lets one thread too many through must not bend the tile.
  const Count threads = trial.block.axes().at(axis);
  result.tile = needed == work / threads + 1 ? threads : ceil_div(work, needed);
  if (needed > large_factor * work) return {};
  result.formula = needed > work ? fmt::format("{} * {}", quotient_text(result.covered, 1),
                                               ceil_div(needed, work))
                                 : quotient_text(result.covered, result.tile);
  return result;
}

/// A distance in a buffer, as `factor` times `product`.
struct Distance {
  Product product;
  Count factor = 0;
};

/// Reads the axes with no guard from the layout of a buffer, by default the largest output: the
/// blocks along one of them end where they would run into the next row.
class LayoutReader {
 public:
  LayoutReader(Bench& bench, Trial trial, const Hints& hints,
               std::optional<std::size_t> buffer = {})
      : bench_(bench), trial_(std::move(trial)) {
    trial_.grid = {2, 2, 2};
    const std::vector<Reach> buffers = bench.run_block(trial_).buffers;
    buffer_ = buffer.value_or(static_cast<std::size_t>(
        std::ranges::max_element(buffers, {}, &Reach::written) - buffers.begin()));
    if (buffers.empty()) return;
    for (std::size_t index = 0; index < buffers.size(); ++index) {
      if (buffers[index].read && buffers[index].written == 0) sources_.push_back(index);
    }
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (hints.grid_axes.at(axis)) steps_.at(axis) = step_along(axis);
    }
    span_ = measured([&](const Trial& tried) {
      const auto [first, end] = range_of(tried, {0, 0, 0});
      return end - first;
    });
  }

  [[nodiscard]] const Distance& step(std::size_t axis) const { return steps_.at(axis); }

  /// What the next longer distance has more than the step along `axis`.
  [[nodiscard]] Product bound_of(std::size_t axis) const {
    const Product& own = steps_.at(axis).product;
    Product least;
    for (const Distance& other : {steps_[0], steps_[1], steps_[2], span_}) {
      Product more;
      std::ranges::set_difference(other.product, own, std::back_inserter(more));
      if (std::ranges::includes(other.product, own) && !more.empty() &&
          (least.empty() || more.size() < least.size()))
        least = more;
    }
    return least;
  }

  /// The size of the rows that `axis` runs along in a buffer that is only read, as in a transpose.
  [[nodiscard]] Product bound_in_sources(std::size_t axis, const Hints& hints) const {
    for (const std::size_t index : sources_) {
      if (bench_.spent()) break;
      const LayoutReader source(bench_, trial_, hints, index);
      const Distance& along_row = source.step(axis);
      if (!along_row.product.empty() || along_row.factor != step(axis).factor) continue;
      Product bound = source.bound_of(axis);
      if (bound.size() == 1 && is_size(trial_, bound[0])) return bound;
    }
    return {};
  }

 private:
  /// What one block writes of the buffer, or else what it reads.
  std::pair<Count, Count> range_of(const Trial& tried, Dim3 block) {
    const Reach reach = bench_.run_block(tried, block).buffers[buffer_];
    if (std::ranges::count(sources_, buffer_) > 0) return {reach.first, reach.end};
    return {reach.first_written, reach.end_written};
  }

  Distance measured(const std::function<Count(const Trial&)>& measure) {
    const Count distance = measure(trial_);
    const Product product = growth_of(distance, trial_.values, [&](const std::string& name) {
      return measure(trial_.scaled(name, 2));
    });
    return {product, distance / value_of(product, trial_.values)};
  }

  Distance step_along(std::size_t axis) {
    return measured([&](const Trial& tried) {
      return std::abs(range_of(tried, along(axis, 1, 0)).first - range_of(tried, {0, 0, 0}).first);
    });
  }

  Bench& bench_;
  Trial trial_;
  std::size_t buffer_ = 0;
  std::vector<std::size_t> sources_;  ///< The buffers that are only read.
  std::array<Distance, 3> steps_;
  Distance span_;
};

GridAxis open_axis(const LayoutReader& layout, std::size_t axis, const Hints& hints, Trial& trial,
                   std::vector<std::string>& unused) {
  const bool flat = std::ranges::count(hints.grid_axes, true) == 1;
  const Distance& step = layout.step(axis);
  GridAxis result{.covered = layout.bound_of(axis), .tile = step.factor, .guarded = false};
  if (step.factor == 0 ||
      !std::ranges::all_of(result.covered, [&](const auto& name) { return is_size(trial, name); }))
    result.covered.clear();
  // A size that the kernel never reads can only be what the grid was computed from.
  if (result.covered.empty() && !unused.empty()) {
    const auto chosen = step.product.empty() ? unused.end() - 1 : unused.begin();
    result.covered = {*chosen};
    if (step.factor <= 1 && step.product.empty()) result.tile = axis == 0 ? trial.block.x : 1;
    unused.erase(chosen);
  }
  const bool square = !flat && step.factor > 1 && step.product.size() == 1;
  if (result.covered.empty() && square) result.covered = layout.bound_in_sources(axis, hints);
  if (result.covered.empty() && square && is_size(trial, step.product[0]))
    result.covered = step.product;
  if (result.covered.empty()) {
    std::string name = flat ? "blocks" : fmt::format("blocks_{}", "xyz"[axis]);
    while (std::ranges::count(trial.inputs, name, &Input::name) > 0) name += '_';
    trial.values[name] = flat ? free_axis_blocks : 2;
    result.covered = {name};
    result.tile = 1;
  }
  result.tile = std::max<Count>(result.tile, 1);
  result.formula = quotient_text(result.covered, result.tile);
  return result;
}

}  // namespace

Grid grid_for(Bench& bench, Trial& trial, const Hints& hints) {
  std::vector<std::string> unused = hints.unused;
  std::erase_if(unused, [&](const std::string& name) { return !is_size(trial, name); });
  Grid grid;
  std::optional<LayoutReader> layout;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (!hints.grid_axes.at(axis)) continue;
    if (const auto guarded = guarded_axis(bench, trial, axis)) {
      grid.at(axis) = *guarded;
    } else {
      if (!layout) layout.emplace(bench, trial, hints);
      grid.at(axis) = open_axis(*layout, axis, hints, trial, unused);
    }
  }
  return grid;
}

}  // namespace gridlens::guess
