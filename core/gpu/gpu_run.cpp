#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/examine/check.h"
#include "core/examine/expectation.h"
#include "core/examine/grown_grid.h"
#include "core/examine/reference.h"
#include "core/findings/rules.h"
#include "core/gpu/device_module.h"
#include "core/gpu/run_context.h"

namespace gridlens {
namespace {

constexpr double sampling_budget_us = 300'000;
constexpr Count fewest_samples = 5;
constexpr Count most_samples = 200;

std::string expected_name(std::size_t buffer) { return "expected " + device_name(buffer); }

bool is_refused(const Plan& plan) {
  return has_error(limit_findings(plan)) || (!plan.own_kernel && !plan.mapping);
}

std::string difference_text(const PlannedBuffer& buffer, Difference difference,
                            std::string_view origin) {
  const Count offset = difference.first - allocation_for(buffer).origin;
  const auto index = buffer.tensor.index_at(offset);
  return fmt::format(
      "{} of the {} elements of {} differ from {}. The first in memory is {}.",
      grouped(difference.wrong), grouped(buffer.tensor.elements()), buffer.name, origin,
      index ? element_text(*index) : fmt::format("the padding at offset {}", grouped(offset)));
}

Json call_of(const DeviceModule& module, const TraceJob& job, const Plan& plan,
             const std::function<std::string(std::size_t)>& name_of) {
  return {{"module", module.name},
          {"symbol", job.symbol},
          {"grid", job.grid.axes()},
          {"block", job.block.axes()},
          {"shared", job.dynamic_shared},
          {"cooperative", module.cooperative},
          {"opt_in", plan.usage.opt_in},
          {"carveout", given(plan.inputs.carveout) ? plan.usage.carveout_percent : -1},
          {"arguments", kernel_arguments(job.arguments, name_of)}};
}

class GpuRun {
 public:
  GpuRun(RunOutcome& outcome, const RunContext& context, Worker& worker,
         std::vector<CompiledLaunch> launches)
      : outcome_(outcome),
        context_(context),
        worker_(worker),
        launches_(std::move(launches)),
        memory_(worker, context.compiler, context.gpu, context.stop),
        measurement_{.device = context.gpu.name, .peak_gb_s = context.gpu.bandwidth_gb_s} {}

  Result<> perform(Count free_bytes) {
    context_.phase("Filling the buffers");
    RETURN_IF_ERROR(create_buffers(free_bytes));
    context_.phase("Checking the result");
    for (const CompiledLaunch& launch : launches_) RETURN_IF_ERROR(run_and_check(launch));
    for (const std::string& name : context_.options.keep) {
      ASSIGN_OR_RETURN(const std::size_t buffer, in_field("save", find_buffer(last_plan(), name)));
      ASSIGN_OR_RETURN(
          outcome_.kept[buffer],
          memory_.download(device_name(buffer), allocated_bytes(last_plan().buffers[buffer])));
    }
    if (context_.options.timed && measurement_.mismatch.empty()) {
      context_.phase("Timing");
      ASSIGN_OR_RETURN(measurement_.time, time());
    }
    outcome_.measurement = measurement_;
    return {};
  }

 private:
  /// It has every launch's buffers.
  [[nodiscard]] const Plan& last_plan() const { return launches_.back().plan; }

  /// The user's kernel may count on its inputs, as on a ticket that starts at 0, so each timed
  /// launch gets them afresh.
  [[nodiscard]] bool restores() const { return context_.options.timed && last_plan().own_kernel; }

  Result<Json> request(const Json& message) { return worker_.request(message, context_.stop); }

  Result<> create_buffers(Count free_bytes) {
    const std::vector<PlannedBuffer>& buffers = last_plan().buffers;
    const bool checked = std::ranges::any_of(outcome_.document.launches, asks_for_check);
    Checked tensors = 0;
    Checked copies = 0;
    for (const PlannedBuffer& buffer : buffers) {
      tensors = tensors + allocated_bytes(buffer);
      if (buffer.written() && checked) copies = copies + allocated_bytes(buffer);
      if (buffer.written() && restores()) copies = copies + allocated_bytes(buffer);
    }
    if (const Count needed = (tensors + copies).saturated(); needed > free_bytes) {
      return unavailable(fmt::format(
          "The run needs {} ({} for the tensors and {} for copies of the outputs), and the {} has "
          "{} free of {}. Use a smaller shape or type.",
          bytes_text(needed), bytes_text(tensors.saturated()), bytes_text(copies.saturated()),
          short_name(context_.gpu), bytes_text(free_bytes), bytes_text(context_.gpu.memory_bytes)));
    }
    for (std::size_t i = 0; i < buffers.size(); ++i) {
      RETURN_IF_ERROR(memory_.create(device_name(i), buffers[i]));
      if (restores() && buffers[i].written())
        RETURN_IF_ERROR(restore_when_timing(device_name(i), allocated_bytes(buffers[i])));
    }
    return {};
  }

  Result<> restore_when_timing(const std::string& name, Count bytes) {
    const std::string original = "original " + name;
    restores_.push_back({{"to", name}, {"from", original}, {"bytes", bytes}});
    return memory_.duplicate(original, name, bytes);
  }

  /// With its variables as the earlier launches and the job's buffers leave them.
  Result<DeviceModule> load(const std::string& name, const Binary& binary, const TraceJob& job) {
    ASSIGN_OR_RETURN(DeviceModule loaded, load_module(worker_, name, binary, context_.stop));
    for (const DeviceModule& earlier : modules_)
      RETURN_IF_ERROR(inherit_variables(memory_, loaded, earlier));
    RETURN_IF_ERROR(transfer_variables(memory_, loaded, job, Transfer::ToVariables));
    return loaded;
  }

  Result<Json> launch_once(const Json& call) {
    return request({{"op", "launch"}, {"calls", Json::array({call})}});
  }

  /// Runs it on copies of the written buffers.
  Result<> run_reference(const Plan& plan, const ReferenceLaunch& reference) {
    ASSIGN_OR_RETURN(const DeviceModule loaded,
                     load("reference", *reference.binary, reference.job));
    const auto name_of = [&](std::size_t i) {
      return plan.buffers.at(i).written() ? expected_name(i) : device_name(i);
    };
    for (std::size_t i = 0; i < plan.buffers.size(); ++i) {
      if (plan.buffers[i].written())
        RETURN_IF_ERROR(
            memory_.duplicate(name_of(i), device_name(i), allocated_bytes(plan.buffers[i])));
    }
    Result<Json> launched = launch_once(call_of(loaded, reference.job, plan, name_of));
    if (launched) return {};
    launched.error().message.insert(0, fmt::format("In the reference {}: ", plan.inputs.reference));
    return std::unexpected(launched.error());
  }

  /// Runs the reference, if there is one, and gives the buffers that it writes. The others may be
  /// the kernel's scratch space.
  Result<std::vector<std::size_t>> reference_outputs(const CompiledLaunch& launch,
                                                     const TraceJob& job) {
    const Plan& plan = launch.plan;
    std::vector<std::size_t> outputs;
    ASSIGN_OR_RETURN(const auto reference, reference_launch(outcome_.document, launch, job,
                                                            context_.compiler, context_.stop));
    if (!reference) return outputs;
    RETURN_IF_ERROR(run_reference(plan, *reference));
    for (std::size_t i = 0; i < plan.buffers.size(); ++i) {
      if (!plan.buffers[i].written() || !plan.buffers[i].symbol.empty()) continue;
      ASSIGN_OR_RETURN(const bool writes, plan.own_kernel ? is_output(*reference, plan, i) : true);
      if (writes) outputs.push_back(i);
    }
    return outputs;
  }

  Result<bool> is_output(const ReferenceLaunch& reference, const Plan& plan, std::size_t buffer) {
    ASSIGN_OR_RETURN(
        const Difference changes,
        memory_.compare(device_name(buffer), expected_name(buffer), plan.buffers[buffer], 0));
    if (changes.wrong > 0) return true;
    // It may have written what was there, such as zeros.
    ASSIGN_OR_RETURN(const Trace first, trace_one_block(reference.job, {0, 0, 0}, context_.stop));
    return first.arrays.at(buffer).written;
  }

  Result<> compare(const Plan& plan, std::size_t index, std::string_view origin) {
    const PlannedBuffer& buffer = plan.buffers.at(index);
    ASSIGN_OR_RETURN(const double tolerance, tolerance_for(context_.kernel, plan, buffer.type));
    ASSIGN_OR_RETURN(const Difference difference,
                     memory_.compare(device_name(index), expected_name(index), buffer, tolerance));
    if (difference.wrong > 0 && measurement_.mismatch.empty())
      measurement_.mismatch = difference_text(buffer, difference, origin);
    measurement_.verified = measurement_.mismatch.empty();
    return {};
  }

  Result<> run_kernel(const CompiledLaunch& launch, const TraceJob& job) {
    ASSIGN_OR_RETURN(DeviceModule loaded,
                     load(fmt::format("launch {}", launch.plan.launch), *launch.binary, job));
    for (const auto& [declared, name] : loaded.variables) {
      if (restores() && declared->space == ptx::StateSpace::Global)
        RETURN_IF_ERROR(restore_when_timing(name, declared->bytes));
    }
    calls_.push_back(call_of(loaded, job, launch.plan, device_name));
    ASSIGN_OR_RETURN(const Json reply, launch_once(calls_.back()));
    outcome_.printed += reply.at("printed").get<std::string>();
    modules_.push_back(std::move(loaded));
    return transfer_variables(memory_, modules_.back(), job, Transfer::FromVariables);
  }

  Result<> run_and_check(const CompiledLaunch& launch) {
    const Plan& plan = launch.plan;
    ASSIGN_OR_RETURN(const TraceJob job, trace_job(launch));
    ASSIGN_OR_RETURN(const std::vector<Expectation> files, expected_files(plan));
    ASSIGN_OR_RETURN(const auto outputs, reference_outputs(launch, job));
    RETURN_IF_ERROR(run_kernel(launch, job));
    for (const std::size_t buffer : outputs)
      RETURN_IF_ERROR(compare(plan, buffer, "the reference"));
    for (const Expectation& file : files) {
      RETURN_IF_ERROR(memory_.upload(expected_name(file.buffer), *file.contents,
                                     allocated_bytes(plan.buffers.at(file.buffer))));
      RETURN_IF_ERROR(compare(plan, file.buffer, file.origin));
    }
    return {};
  }

  Result<Timing> sample(Count count) {
    ASSIGN_OR_RETURN(const Json reply, request({{"op", "time"},
                                                {"calls", calls_},
                                                {"restore", restores_},
                                                {"samples", count},
                                                {"flush_bytes", 2 * context_.gpu.l2_bytes}}));
    auto samples = reply.at("microseconds").get<std::vector<double>>();
    if (samples.empty()) return unavailable("The worker sent no times.");
    return timing_of(std::move(samples));
  }

  /// One sample warms the GPU up and shows how many more the budget allows.
  Result<Timing> time() {
    ASSIGN_OR_RETURN(const Timing warm_up, sample(1));
    return sample(
        std::clamp<Count>(std::llround(sampling_budget_us / std::max(warm_up.median, 1.0)),
                          fewest_samples, most_samples));
  }

  RunOutcome& outcome_;
  const RunContext& context_;
  Worker& worker_;
  std::vector<CompiledLaunch> launches_;
  DeviceBuffers memory_;
  std::vector<DeviceModule> modules_;
  Measurement measurement_;
  Json calls_ = Json::array();
  Json restores_ = Json::array();
};

}  // namespace

Result<> run_on_gpu(RunOutcome& outcome, const RunContext& context, Worker& worker,
                    std::size_t device) {
  context.phase("Compiling");
  std::vector<CompiledLaunch> launches;
  for (std::size_t i = 0; i < outcome.document.launches.size(); ++i) {
    ASSIGN_OR_RETURN(CompiledLaunch launch, compile_launch(outcome.document, context.gpu, i,
                                                           context.compiler, context.stop));
    outcome.plans.push_back(launch.plan);
    launches.push_back(std::move(launch));
  }
  if (std::ranges::any_of(outcome.plans, is_refused)) return {};
  ASSIGN_OR_RETURN(const Json opened,
                   worker.request({{"op", "open"}, {"device", device}}, context.stop));
  return GpuRun(outcome, context, worker, std::move(launches))
      .perform(opened.at("free_bytes").get<Count>());
}

}  // namespace gridlens
