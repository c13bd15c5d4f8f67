#include "core/gpu/run.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/document/built_in.h"
#include "core/findings/rules.h"
#include "core/gpu/device_buffers.h"
#include "core/gpu/protocol.h"
#include "core/hardware/catalogue.h"

namespace gridlens {
namespace {

constexpr double sampling_budget_us = 300'000;
constexpr Count fewest_samples = 5;
constexpr Count most_samples = 200;

Result<> check_driver(const Attached& attached, const Toolkit& toolkit) {
  // A cubin runs on any driver of its major release or a later one.
  const int driver_major = attached.driver_version / 1000;
  if (driver_major >= toolkit.version / 1000) return {};
  return unavailable(fmt::format(
      "The NVIDIA driver supports CUDA {}, and NVRTC {} makes code for a newer one. Update the "
      "driver, or install NVRTC {}{}.",
      cuda_version_text(attached.driver_version), cuda_version_text(toolkit.version), driver_major,
      driver_major == 12 ? " with scripts/fetch-nvrtc" : " and set GRIDLENS_NVRTC to its path"));
}

/// The document as it will run: with a kernel, with no what-if figures, and with the grid that the
/// user saw, which for a grid-stride launch depends on the GPU that was chosen.
Result<Document> runnable(Document document, const Gpu& shown, const Gpu& device,
                          Compiler& compiler, const std::stop_token& stop) {
  if (!document.kernel && (document.buffers.size() > 1 || document.launches.size() > 1)) {
    return bad_input(
        "No kernel is chosen, and a built-in one would not use the tensors that you added. Choose "
        "a kernel, or remove them.");
  }
  for (std::size_t i = 0; i < document.launches.size(); ++i) {
    ASSIGN_OR_RETURN(Plan plan, draft_plan(document, shown, i));
    if (document.kernel && plan.work.kind == MappingKind::GridStride) {
      ASSIGN_OR_RETURN(const CompileJob job, compile_job(*document.kernel, plan));
      if (const auto binary = compiler.compile(job, stop)) {
        ASSIGN_OR_RETURN(plan,
                         draft_plan(document, shown, i, (*binary)->entries.front().resources));
      }
    }
    if (plan.product || plan.stencil)
      return bad_input(
          "No built-in kernel is a matrix product or a stencil, so this launch cannot be run.");
    if (!document.kernel)
      document = with_kernel(document, built_in_for(mapping_name(plan.work.kind)));
    Launch& launch = document.launches[i];
    const bool what_if =
        given(launch.registers) || given(launch.static_shared) || given(launch.barriers);
    if (plan.work.kind == MappingKind::GridStride && (shown != device || what_if))
      launch.grid = extent_text(plan.grid, ", ");
    launch.registers = launch.static_shared = launch.barriers = "";
  }
  return document;
}

class Run {
 public:
  Run(RunOutcome& outcome, const Kernel& kernel, Compiler& compiler, Worker& worker,
      std::stop_token stop, Progress progress)
      : outcome_(outcome),
        kernel_(kernel),
        compiler_(compiler),
        worker_(worker),
        stop_(std::move(stop)),
        progress_(std::move(progress)) {}

  Result<> perform(const Gpu& gpu, std::size_t device) {
    phase("Compiling");
    for (std::size_t launch = 0; launch < outcome_.document.launches.size(); ++launch) {
      RETURN_IF_ERROR(compile(gpu, launch));
    }
    const auto refused = [](const Plan& plan) {
      return has_error(limit_findings(plan)) || !plan.mapping;
    };
    if (std::ranges::any_of(outcome_.plans, refused)) return {};

    phase("Filling the buffers");
    ASSIGN_OR_RETURN(const Json opened,
                     worker_.request({{"op", "open"}, {"device", device}}, stop_));
    const Plan& plan = outcome_.plans.front();
    DeviceBuffers buffers(worker_, compiler_, plan, stop_);
    RETURN_IF_ERROR(load());
    RETURN_IF_ERROR(buffers.create(outcome_.document.buffers, !reference_calls_.empty(),
                                   opened.at("free_bytes").get<Count>()));

    Measurement measurement{.device = gpu.name, .peak_gb_s = gpu.bandwidth_gb_s};
    ASSIGN_OR_RETURN(measurement.bytes_moved,
                     evaluate(given(kernel_.bytes_moved) ? kernel_.bytes_moved : "0", plan.names));
    phase("Checking the result");
    RETURN_IF_ERROR(worker_.request({{"op", "launch"}, {"calls", calls_}}, stop_));
    if (!reference_calls_.empty()) {
      RETURN_IF_ERROR(worker_.request({{"op", "launch"}, {"calls", reference_calls_}}, stop_));
      ASSIGN_OR_RETURN(measurement.mismatch, buffers.mismatch(kernel_.exact));
      measurement.verified = measurement.mismatch.empty();
    }
    if (measurement.mismatch.empty()) {
      phase("Timing");
      ASSIGN_OR_RETURN(measurement.time, time(gpu));
    }
    outcome_.measurement = std::move(measurement);
    return {};
  }

 private:
  void phase(std::string_view name) const {
    if (progress_) progress_(name);
  }

  Result<> compile(const Gpu& gpu, std::size_t launch) {
    ASSIGN_OR_RETURN(Plan plan, make_plan(outcome_.document, gpu, launch));
    ASSIGN_OR_RETURN(const CompileJob job, compile_job(kernel_, plan));
    ASSIGN_OR_RETURN(auto binary, compiler_.compile(job, stop_));
    ASSIGN_OR_RETURN(plan,
                     make_plan(outcome_.document, gpu, launch, binary->entries.front().resources));
    outcome_.plans.push_back(std::move(plan));
    binaries_.push_back(std::move(binary));
    return {};
  }

  Result<> load() {
    for (std::size_t i = 0; i < binaries_.size(); ++i) {
      const Plan& plan = outcome_.plans[i];
      const Binary& binary = *binaries_[i];
      const std::string module = fmt::format("launch {}", i);
      RETURN_IF_ERROR(worker_.request(
          {{"op", "load"}, {"module", module}, {"cubin", binary.cubin_hex}}, stop_));
      ASSIGN_OR_RETURN(Json arguments, kernel_arguments(plan, false));
      calls_.push_back(
          {{"module", module},
           {"symbol", binary.entries.front().symbol},
           {"grid", plan.grid.axes()},
           {"block", plan.work.block.axes()},
           {"shared", plan.usage.dynamic_shared},
           {"opt_in", plan.usage.opt_in},
           {"carveout", given(plan.inputs.carveout) ? plan.usage.carveout_percent : -1},
           {"arguments", arguments}});
      if (binary.entries.size() < 2) continue;
      ASSIGN_OR_RETURN(arguments, kernel_arguments(plan, true));
      reference_calls_.push_back(
          looping_call(plan.gpu, module, binary.entries.back().symbol, arguments));
    }
    return {};
  }

  Result<Timing> sample(const Gpu& gpu, Count count) {
    ASSIGN_OR_RETURN(const Json reply, worker_.request({{"op", "time"},
                                                        {"calls", calls_},
                                                        {"samples", count},
                                                        {"flush_bytes", 2 * gpu.l2_bytes}},
                                                       stop_));
    auto samples = reply.at("microseconds").get<std::vector<double>>();
    if (samples.empty()) return unavailable("The worker sent no times.");
    return timing_of(std::move(samples));
  }

  /// One sample warms the GPU up and shows how many more the budget allows.
  Result<Timing> time(const Gpu& gpu) {
    ASSIGN_OR_RETURN(const Timing warm_up, sample(gpu, 1));
    return sample(
        gpu, std::clamp<Count>(std::llround(sampling_budget_us / std::max(warm_up.median, 1.0)),
                               fewest_samples, most_samples));
  }

  RunOutcome& outcome_;
  const Kernel& kernel_;
  Compiler& compiler_;
  Worker& worker_;
  std::stop_token stop_;
  Progress progress_;
  std::vector<std::shared_ptr<const Binary>> binaries_;
  Json calls_ = Json::array();
  Json reference_calls_ = Json::array();
};

}  // namespace

Result<RunOutcome> run_document(Document document, Compiler& compiler, Host& host,
                                const std::stop_token& stop, const Progress& progress,
                                const RunOptions& /*options*/) try {
  const auto lock = host.lock();
  if (progress) progress("Starting the GPU");
  ASSIGN_OR_RETURN(const Attached attached, host.attached(stop));
  document.gpu_description.reset();
  ASSIGN_OR_RETURN(const Gpu shown, gpu_for(document, attached.gpus));
  ASSIGN_OR_RETURN(const Toolkit toolkit, compiler.toolkit(stop));
  RETURN_IF_ERROR(check_driver(attached, toolkit));
  const std::size_t device = local_index(document.gpu).value_or(0);

  RunOutcome outcome;
  ASSIGN_OR_RETURN(outcome.document,
                   runnable(std::move(document), shown, attached.gpus[device], compiler, stop));
  const Kernel kernel = outcome.document.kernel.value_or(Kernel{});
  const Result<> done = Run(outcome, kernel, compiler, host.worker(), stop, progress)
                            .perform(attached.gpus[device], device);
  if (!done && done.error().kind != Error::Kind::KernelFault) return std::unexpected(done.error());

  if (!done)
    outcome.failure = {"kernel_fault", Severity::Error, "The kernel faulted", done.error().message};
  if (outcome.measurement && outcome.measurement->verified == false) {
    outcome.failure = {"wrong_result", Severity::Error, "The result is wrong",
                       outcome.measurement->mismatch};
  }
  return outcome;
} catch (const Json::exception& error) {
  return senseless_answer(error);
}

Findings RunOutcome::findings() const {
  Findings all;
  if (failure) all.push_back(*failure);
  for (const Plan& plan : plans) all.insert(all.end(), plan.findings.begin(), plan.findings.end());
  return all;
}

std::string verdict_text(const Measurement& measurement) {
  if (!measurement.verified) return "not checked";
  return *measurement.verified ? "verified" : "wrong";
}

Timing timing_of(std::vector<double> samples) {
  std::ranges::sort(samples);
  const auto quantile = [&](double fraction) {
    const double position = fraction * real(std::ssize(samples) - 1);
    const auto below = static_cast<std::size_t>(position);
    return std::lerp(samples[below], samples[std::min(below + 1, samples.size() - 1)],
                     position - std::floor(position));
  };
  return {quantile(0.5), quantile(0.25), quantile(0.75), std::ssize(samples)};
}

std::string timing_text(const Timing& timing) {
  return fmt::format("quartiles {} to {}, {}", duration_text(timing.q1), duration_text(timing.q3),
                     counted(timing.samples, "sample"));
}

std::string throughput_text(const Measurement& measurement) {
  const std::string speed = rounded(measurement.gb_s()) + " GB/s";
  return measurement.peak_gb_s > 0
             ? fmt::format("{}, {} of peak", speed, percent(measurement.share_of_peak()))
             : speed;
}

}  // namespace gridlens
