#include "core/gpu/run.h"

#include <fmt/format.h>

#include "core/document/built_in.h"
#include "core/gpu/protocol.h"
#include "core/gpu/run_context.h"
#include "core/gpu/worker.h"
#include "core/hardware/catalogue.h"

namespace gridlens {
namespace {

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
    if (has_own_kernel(document, i)) continue;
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
  }
  for (Launch& launch : document.launches)
    launch.registers = launch.static_shared = launch.barriers = "";
  return document;
}

/// The kernel's formula, or else the sizes of the buffers that it is passed.
Result<Count> bytes_moved(const Kernel& kernel, const Plan& plan) {
  if (given(kernel.bytes_moved))
    return in_field("bytes-moved", evaluate(kernel.bytes_moved, plan.names));
  Checked bytes = 0;
  for (const PlannedBuffer& buffer : plan.buffers) {
    if (buffer.symbol.empty())
      bytes = bytes + Checked(buffer.tensor.elements()) * buffer.type.bytes;
  }
  return bytes.saturated();
}

/// The attached GPUs, or none if the run is to be on the CPU. Then `note` says why.
Result<Attached> gpus_to_use(const Document& document, Host& host, const RunOptions& options,
                             const std::stop_token& stop, std::string& note) {
  constexpr std::string_view on_cpu = "It ran on the CPU, so there is no timing.";
  if (options.device == RunOptions::Device::Cpu) {
    note = on_cpu;
    return Attached{};
  }
  Result<Attached> attached = host.attached(stop);
  if (attached || attached.error().kind != Error::Kind::Unavailable) return attached;
  // Whoever names a worker wants its GPU, and must hear that it failed.
  if (options.device == RunOptions::Device::Usual && !(has_own_kernel(document) && host.local()))
    return attached;
  note = fmt::format("{} {}", on_cpu, attached.error().message);
  return Attached{};
}

/// Adds what follows from the results, which is the same for either kind of device.
Result<> conclude(RunOutcome& outcome, const Kernel& kernel, const Result<>& done) {
  if (!done && done.error().kind != Error::Kind::KernelFault) return done;
  if (!done)
    outcome.failure = {"kernel_fault", Severity::Error, "The kernel faulted", done.error().message};
  if (!outcome.measurement) return {};
  Measurement& measurement = *outcome.measurement;
  ASSIGN_OR_RETURN(measurement.bytes_moved, bytes_moved(kernel, outcome.plans.back()));
  if (measurement.verified == false && !outcome.failure)
    outcome.failure = {"wrong_result", Severity::Error, "The result is wrong",
                       measurement.mismatch};
  return {};
}

}  // namespace

Result<RunOutcome> run_document(Document document, Compiler& compiler, Host& host,
                                const std::stop_token& stop, const Progress& progress,
                                const RunOptions& options) try {
  const auto lock = host.lock();
  RunOutcome outcome;
  if (progress && options.device != RunOptions::Device::Cpu) progress("Starting the GPU");
  ASSIGN_OR_RETURN(const Attached attached,
                   gpus_to_use(document, host, options, stop, outcome.note));
  const bool on_gpu = !attached.gpus.empty();
  const std::size_t device = local_index(document.gpu).value_or(0);
  if (on_gpu) {
    ASSIGN_OR_RETURN(const Toolkit toolkit, compiler.toolkit(stop));
    RETURN_IF_ERROR(check_driver(attached, toolkit));
    document.gpu_description.reset();
  } else if (local_index(document.gpu) && !document.gpu_description) {
    document.gpu.clear();
  }
  ASSIGN_OR_RETURN(const Gpu shown, gpu_for(document, attached.gpus));
  const Gpu& gpu = on_gpu ? attached.gpus[device] : shown;

  ASSIGN_OR_RETURN(outcome.document, runnable(std::move(document), shown, gpu, compiler, stop));
  const Kernel kernel = outcome.document.kernel.value_or(Kernel{});
  const RunContext context{kernel, gpu, compiler, options, stop, progress};
  const Result<> done =
      on_gpu ? run_on_gpu(outcome, context, host.worker(), device) : run_on_cpu(outcome, context);
  RETURN_IF_ERROR(conclude(outcome, kernel, done));
  return outcome;
} catch (const Json::exception& error) {
  return senseless_answer(error);
}

Findings RunOutcome::findings() const {
  Findings all;
  if (failure) all.push_back(*failure);
  all.insert(all.end(), traced.begin(), traced.end());
  for (const Plan& plan : plans) all.insert(all.end(), plan.findings.begin(), plan.findings.end());
  return all;
}

}  // namespace gridlens
