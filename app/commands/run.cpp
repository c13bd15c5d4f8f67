#include "core/gpu/run.h"

#include <fmt/format.h>

#include "app/commands/kernel_options.h"
#include "app/commands/report.h"
#include "app/commands/trace_report.h"
#include "core/examine/compiled_launch.h"
#include "core/hardware/catalogue.h"
#include "core/tensor/npy.h"

namespace gridlens::app {
namespace {

Json measurement_json(const Measurement& measurement) {
  const auto& time = measurement.time;
  return {{"device", measurement.device},
          {"verified", measurement.verified ? Json(*measurement.verified) : Json()},
          {"time_us", time ? Json{{"median", time->median},
                                  {"q1", time->q1},
                                  {"q3", time->q3},
                                  {"samples", time->samples}}
                           : Json()},
          {"bytes_moved", measurement.bytes_moved},
          {"gb_s", time ? Json(measurement.gb_s()) : Json()},
          {"share_of_peak",
           time && measurement.peak_gb_s > 0 ? Json(measurement.share_of_peak()) : Json()}};
}

std::string outcome_text(const RunOutcome& outcome) {
  const auto& measurement = outcome.measurement;
  std::string text = report_line("Result", measurement ? verdict_text(*measurement) : "none");
  if (outcome.on_cpu) text += report_line("Time", outcome.note);
  if (measurement && measurement->time) {
    const Timing& time = *measurement->time;
    text +=
        report_line("Time", fmt::format("{} ({})", duration_text(time.median), timing_text(time)));
    text += report_line("Bandwidth", throughput_text(*measurement));
  }
  return text + printed_text(outcome.printed);
}

/// Mistakes in the input are reported as such, also where there is no GPU to run on.
Result<> check_input(const Document& document) {
  ASSIGN_OR_RETURN(const Gpu gpu,
                   local_index(document.gpu) ? find_gpu(default_gpu) : gpu_for(document));
  ASSIGN_OR_RETURN(const Plan plan, make_plan(document, gpu));
  if (plan.tensor() == nullptr && !plan.own_kernel)
    return bad_input("There is nothing to run. Give a file, --kernel or --shape.");
  return {};
}

RunOptions run_options(const Request& request) {
  RunOptions options{.device = request.cpu ? RunOptions::Device::Cpu : RunOptions::Device::Usual,
                     .timed = !request.no_timing};
  for (const std::string& save : request.saves)
    options.keep.push_back(save.substr(0, save.find('=')));
  return options;
}

Result<> save_results(const RunOutcome& outcome, const Request& request) {
  const Plan& plan = outcome.plans.back();
  ASSIGN_OR_RETURN(const std::vector<Save> saves, saves_of(request, plan));
  for (const Save& save : saves) {
    const auto kept = outcome.kept.find(save.buffer);
    if (kept == outcome.kept.end()) {
      fmt::print(stderr, "gridlens: {} is not written, since the kernel did not run to its end.\n",
                 save.path);
      continue;
    }
    const PlannedBuffer& buffer = plan.buffers.at(save.buffer);
    RETURN_IF_ERROR(write_npy(save.path, buffer.type, allocated_lengths(buffer), *kept->second));
  }
  return {};
}

}  // namespace

Result<ExitStatus> run_command(const Request& request) {
  Compiler compiler;
  ASSIGN_OR_RETURN(SavedFile file, load(request, compiler));
  RETURN_IF_ERROR(check_input(file.document));
  Host host(request.worker);
  const auto progress = [&](std::string_view phase) {
    if (!request.json) fmt::print(stderr, "{}…\n", phase);
  };
  ASSIGN_OR_RETURN(const RunOutcome outcome,
                   run_document(file.document, compiler, host, {}, progress, run_options(request)));

  const Plan& plan = outcome.plans.front();
  const Findings findings = outcome.findings();
  if (request.json) {
    Json json = plan_json(plan);
    json["findings"] = findings_json(findings);
    json.update(measurement_json(outcome.measurement.value_or(
        Measurement{.device = outcome.on_cpu ? cpu_device : plan.gpu.name})));
    json["note"] = outcome.on_cpu ? Json(outcome.note) : Json();
    json["printed"] = outcome.printed;
    print_json(json);
  } else {
    fmt::print("{}{}{}", plan_text(plan, vocabulary_named(file.view.words)), outcome_text(outcome),
               findings_text(findings));
  }
  RETURN_IF_ERROR(save_results(outcome, request));
  if (outcome.measurement) file.runs.push_back({outcome.document, *outcome.measurement});
  if (local_index(file.document.gpu) && !outcome.on_cpu) file.document.gpu_description = plan.gpu;
  RETURN_IF_ERROR(write_if_asked(file, request));
  return status_of(findings);
}

}  // namespace gridlens::app
