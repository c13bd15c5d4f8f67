#include "core/examine/reference.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/document/argument_text.h"
#include "core/document/built_in.h"
#include "core/examine/grown_grid.h"
#include "core/examine/parameters.h"
#include "core/tensor/element_value.h"

namespace gridlens {
namespace {

constexpr Count looping_threads = 256;
constexpr Count most_looping_blocks = 2048;

/// The reference of a kernel with a mapping loops over all the work with any launch.
ReferenceLaunch looping_reference(const CompiledLaunch& launch, TraceJob job) {
  job.module = launch.binary->module;
  job.files = launch.binary->files;
  job.symbol = launch.binary->entries.back().symbol;
  job.grid = {std::clamp<Count>(launch.plan.tensor()->elements() / looping_threads, 1,
                                most_looping_blocks)};
  job.block = {looping_threads};
  job.dynamic_shared = 0;
  return {launch.binary, std::move(job), "against " + launch.plan.inputs.reference};
}

/// By the parameters' names if the launch's kernel has them all, or else by position.
Result<std::vector<TraceArgument>> arguments_for_reference(const CompiledLaunch& launch) {
  const std::vector<Parameter>& ours = launch.binary->entries.front().parameters;
  const CompiledEntry& reference = launch.binary->entries.back();
  std::vector<PlannedArgument> arguments;
  for (const Parameter& parameter : reference.parameters) {
    const auto same = std::ranges::find(ours, parameter.name, &Parameter::name);
    if (same != ours.end()) arguments.push_back(launch.plan.arguments.at(same - ours.begin()));
  }
  if (arguments.size() < reference.parameters.size()) arguments = launch.plan.arguments;
  if (const auto fit =
          fit_arguments(arguments, launch.plan.inputs.reference, *launch.binary, reference);
      !fit)
    return bad_input("A reference gets the same arguments as the kernel. " + fit.error().message,
                     "reference");
  std::vector<TraceArgument> values(arguments.size());
  std::ranges::transform(arguments, values.begin(), &PlannedArgument::value);
  return values;
}

Result<ReferenceLaunch> sibling_reference(const CompiledLaunch& launch, TraceJob job,
                                          const std::stop_token& stop) {
  const Launch& inputs = launch.plan.inputs;
  const Architecture& limits = launch.plan.gpu.architecture;
  job.symbol = launch.binary->entries.back().symbol;
  ASSIGN_OR_RETURN(job.arguments, arguments_for_reference(launch));
  Reader reader{.names = launch.plan.names};
  const auto read_extent = [&](const char* field, const std::string& text, Dim3 most,
                               Count volume) -> Result<Dim3> {
    ASSIGN_OR_RETURN(const Dim3 extent, reader.dim3(field, text));
    if (extent.volume() > 0 && extent.volume() <= volume && extent.fits(most)) return extent;
    return bad_input(fmt::format("The GPU refuses a launch with {}.", extent_text(extent)), field);
  };
  if (given(inputs.reference_block)) {
    ASSIGN_OR_RETURN(job.block, read_extent("reference-block", inputs.reference_block,
                                            limits.max_block, limits.max_threads_per_block));
    if (job.block != launch.plan.work.block) job.grid = {};
  }
  ASSIGN_OR_RETURN(job.grid, given(inputs.reference_grid)
                                 ? read_extent("reference-grid", inputs.reference_grid,
                                               limits.max_grid, max_count)
                                 : grown_grid(job, limits.max_grid, stop));
  std::string note = "against " + inputs.reference;
  if (job.grid != launch.plan.grid) note += ", on a grid of " + extent_text(job.grid);
  if (job.block != launch.plan.work.block) note += ", in blocks of " + extent_text(job.block);
  return ReferenceLaunch{launch.binary, std::move(job), std::move(note)};
}

/// The user's buffer for each of a built-in's: what the first block writes is an output, and each
/// kind goes in order.
Result<std::vector<std::size_t>> matching_buffers(const Document& built_in, const Plan& plan,
                                                  const TraceJob& job,
                                                  const std::stop_token& stop) {
  ASSIGN_OR_RETURN(const Trace first, trace_one_block(job, {0, 0, 0}, stop));
  std::vector<std::size_t> ours;
  for (const PlannedArgument& argument : plan.arguments) {
    for (const TraceArgument::Pointer& pointer : argument.value.pointers)
      ours.push_back(pointer.buffer);
  }
  if (ours.size() != built_in.buffers.size()) {
    return bad_input(fmt::format("The built-in {} has {}, and {} gets {}.", plan.built_in_reference,
                                 counted(std::ssize(built_in.buffers), "buffer"), plan.inputs.entry,
                                 ours.size()));
  }
  // Every built-in lists its inputs first.
  std::ranges::stable_sort(ours, {}, [&](std::size_t buffer) {
    return std::pair(first.arrays.at(buffer).written, plan.buffers[buffer].written());
  });
  return ours;
}

/// Gives the built-in's float arguments the values of the user's, in order.
Result<> pass_floats(Document& built_in, const Plan& plan, std::vector<std::string>& roles) {
  const auto is_float = [](const PlannedArgument& each) {
    return each.type && !format_of(*each.type).integral();
  };
  auto next = plan.arguments.begin();
  for (std::string& text : built_in.launches.front().arguments) {
    if (!text.starts_with("f32=")) continue;
    next = std::find_if(next, plan.arguments.end(), is_float);
    if (next == plan.arguments.end())
      return bad_input(fmt::format("The built-in {} takes a float, and {} gets none.",
                                   plan.built_in_reference, plan.inputs.entry));
    text = fmt::format("f32={}", value_of(next->type.value_or(ElementType{}), next->value.bytes));
    roles.push_back(fmt::format("{} as its factor", (next++)->name));
  }
  return {};
}

Result<ReferenceLaunch> built_in_reference(const Plan& plan, TraceJob job, Compiler& compiler,
                                           const std::stop_token& stop) {
  ASSIGN_OR_RETURN(Document document, find_built_in(plan.built_in_reference));
  ASSIGN_OR_RETURN(const auto ours, matching_buffers(document, plan, job, stop));
  const PlannedBuffer& input = plan.buffers[ours.front()];
  const bool flattened =
      input.tensor.rank() == 1 && count_elements(plan.shape) == input.tensor.elements();
  const Axes lengths = flattened ? plan.shape : input.tensor.lengths();
  document.shape = "(" + joined(lengths, ", ") + ")";
  document.dtype = input.type.name;
  std::vector<std::string> roles;
  roles.reserve(ours.size());
  for (std::size_t i = 0; i < ours.size(); ++i)
    roles.push_back(
        fmt::format("{} as its {}", plan.buffers[ours[i]].name, document.buffers[i].name));
  RETURN_IF_ERROR(pass_floats(document, plan, roles));

  ASSIGN_OR_RETURN(const CompiledLaunch built_in,
                   compile_launch(document, plan.gpu, 0, compiler, stop));
  for (std::size_t i = 0; i < ours.size(); ++i) {
    const PlannedBuffer& mine = plan.buffers[ours[i]];
    const PlannedBuffer& its = built_in.plan.buffers[i];
    if (its.tensor.rank() > lengths.size())
      return bad_input(fmt::format("The built-in {} needs rows and columns. Give {} two axes.",
                                   plan.built_in_reference, input.name));
    if (mine.tensor.elements() != its.tensor.elements() || mine.type.name != its.type.name) {
      return bad_input(
          fmt::format("For {} of {} {}, the built-in {} needs {} to be {} {}, and it is {} {}.",
                      input.name, shape_text(lengths), input.type.name, plan.built_in_reference,
                      mine.name, shape_text(its.tensor.lengths()), its.type.name,
                      shape_text(mine.tensor.lengths()), mine.type.name));
    }
  }
  job.arguments.clear();
  for (const PlannedArgument& argument : built_in.plan.arguments) {
    for (TraceArgument::Pointer& pointer : job.arguments.emplace_back(argument.value).pointers)
      pointer.buffer = ours[pointer.buffer];
  }
  // The user's variables are not in the built-in's module.
  for (TraceBuffer& buffer : job.buffers) buffer.symbol.clear();
  ReferenceLaunch reference = looping_reference(built_in, std::move(job));
  reference.note = fmt::format("against the built-in {} of {}, with {}", plan.built_in_reference,
                               shape_text(lengths), listed(roles, "and"));
  return reference;
}

}  // namespace

Result<std::optional<ReferenceLaunch>> reference_launch(const Document& document,
                                                        const CompiledLaunch& launch,
                                                        const TraceJob& job, Compiler& compiler,
                                                        const std::stop_token& stop) {
  if (!given(launch.plan.inputs.reference)) return std::nullopt;
  if (!has_own_kernel(document, launch.plan.launch)) return looping_reference(launch, job);
  return in_field("reference", launch.plan.built_in_reference.empty()
                                   ? sibling_reference(launch, job, stop)
                                   : built_in_reference(launch.plan, job, compiler, stop));
}

}  // namespace gridlens
