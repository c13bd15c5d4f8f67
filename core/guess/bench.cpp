#include "core/guess/bench.h"

#include <algorithm>

#include "core/trace/trace.h"

namespace gridlens::guess {
namespace {

constexpr std::string_view boundless_length = "2^32";
/// In warp instructions, so that the guess is the same on every machine.
constexpr Count steps_of_a_block = 200'000;
constexpr Count steps_of_a_grid = 2'000'000;
constexpr Count steps_of_a_search = 10'000'000;
constexpr Count memory_of_a_trial = Count{512} << 20;

Result<TraceJob> job_of_trial(const Binary& binary, const Trial& trial) {
  Inputs inputs = trial.inputs;
  for (Input& input : inputs) {
    input.extents = {std::string(boundless_length)};
    if (trial.values.contains(input.name)) input.value = input.name;
    if (input.role == Input::Role::Threads) input.value = std::to_string(trial.block.x);
  }
  const CompiledEntry& entry = binary.entries.front();
  std::vector<PlannedBuffer> buffers;
  Reader reader{.names = trial.values};
  ASSIGN_OR_RETURN(
      const auto arguments,
      plan_arguments({.arguments = argument_texts(entry.parameters, inputs)}, buffers, reader));
  TraceJob job{binary.module, entry.symbol, binary.files, trial.grid, trial.block, trial.shared};
  for (const PlannedBuffer& buffer : buffers) {
    ASSIGN_OR_RETURN(SharedContents contents, contents_of(buffer.fill, buffer.type));
    job.buffers.push_back({buffer.name, buffer.type, buffer.tensor.lengths(), std::move(contents)});
  }
  for (const PlannedArgument& argument : arguments) job.arguments.push_back(argument.value);
  return job;
}

/// The first element from one end that passes the test; -1 if none does.
template <class Test>
Count outermost(const Footprint& footprint, bool last, Test test) {
  const auto& ranges = footprint.neighbourhoods();
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    const auto [begin, end] = ranges[last ? ranges.size() - 1 - i : i];
    for (Count step = 0; step < end - begin; ++step) {
      const Count element = last ? end - 1 - step : begin + step;
      if (test(footprint.at(element))) return element;
    }
  }
  return -1;
}

Reach reach_in(const TracedArray& array) {
  Reach reach{.read = array.read, .written = array.written_elements};
  if (!array.footprint) return reach;
  const auto written = [](const ElementUse& use) { return use.written.count > 0; };
  const auto used = [](const ElementUse& use) { return use.read.count + use.written.count > 0; };
  reach.first = outermost(*array.footprint, false, used);
  reach.end = 1 + outermost(*array.footprint, true, used);
  if (!array.written) return reach;
  reach.first_written = outermost(*array.footprint, false, written);
  reach.end_written = 1 + outermost(*array.footprint, true, written);
  return reach;
}

}  // namespace

bool Bench::spent() const { return steps_ > steps_of_a_search || stop_.stop_requested(); }

Outcome Bench::run(const Trial& trial, std::optional<Count> block, bool reaches) {
  Outcome outcome{.faults = 1};
  outcome.buffers.resize(std::ranges::count(trial.inputs, Input::Role::Buffer, &Input::role));
  const TraceOptions options{
      .blocks = block ? TraceOptions::Blocks::One : TraceOptions::Blocks::Quick,
      .block = block.value_or(0),
      .footprints = reaches,
      .quick_steps = steps_of_a_grid,
      .max_block_steps = steps_of_a_block,
      .max_memory = memory_of_a_trial};
  const auto job = job_of_trial(*binary_, trial);
  const auto traced = job ? trace(*job, options, stop_) : std::unexpected(job.error());
  if (!traced) return outcome;
  steps_ += std::min(traced->counters.warp_instructions, steps_of_a_grid);
  for (std::size_t i = 0; i < outcome.buffers.size(); ++i)
    outcome.buffers[i] = reach_in(traced->arrays[i]);
  const bool has_input = std::ranges::any_of(trial.inputs, &Input::read_only);
  outcome.idle = !outcome.buffers.empty() &&
                 (std::ranges::none_of(outcome.buffers, &Reach::written) ||
                  (has_input && std::ranges::none_of(outcome.buffers, &Reach::read)));
  outcome.complete = traced->complete();
  outcome.faults = static_cast<int>(std::ranges::count_if(traced->faults, &Fault::is_error));
  outcome.overruns = std::ranges::count(traced->faults, Fault::Kind::OutOfBounds, &Fault::kind) > 0;
  outcome.overruns_shared = std::ranges::any_of(traced->faults, [&](const Fault& fault) {
    return fault.kind == Fault::Kind::OutOfBounds &&
           (!fault.array || traced->arrays[*fault.array].space == ptx::StateSpace::Shared);
  });
  return outcome;
}

}  // namespace gridlens::guess
