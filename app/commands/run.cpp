#include "core/gpu/run.h"

#include <fmt/format.h>

#include "app/commands/report.h"
#include "app/commands/request.h"
#include "core/hardware/catalogue.h"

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

std::string measurement_text(const std::optional<Measurement>& measurement) {
  if (!measurement) return report_line("Result", "none");
  std::string text = report_line("Result", verdict_text(*measurement));
  if (const auto& time = measurement->time) {
    text += report_line("Time",
                        fmt::format("{} ({})", duration_text(time->median), timing_text(*time)));
    text += report_line("Bandwidth", throughput_text(*measurement));
  }
  return text;
}

/// Mistakes in the input are reported as such, also where there is no GPU to run on.
Result<> check_input(const Document& document) {
  ASSIGN_OR_RETURN(const Gpu gpu,
                   local_index(document.gpu) ? find_gpu(default_gpu) : gpu_for(document));
  ASSIGN_OR_RETURN(const Plan plan, make_plan(document, gpu));
  if (plan.tensor() == nullptr)
    return bad_input("There is nothing to run. Give a file, --kernel or --shape.");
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
                   run_document(file.document, compiler, host, {}, progress));

  const Plan& plan = outcome.plans.front();
  const Findings findings = outcome.findings();
  if (request.json) {
    Json json = plan_json(plan);
    json["findings"] = findings_json(findings);
    json.update(
        measurement_json(outcome.measurement.value_or(Measurement{.device = plan.gpu.name})));
    print_json(json);
  } else {
    fmt::print("{}{}{}", plan_text(plan, vocabulary_named(file.view.words)),
               measurement_text(outcome.measurement), findings_text(findings));
  }
  if (outcome.measurement) file.runs.push_back({outcome.document, *outcome.measurement});
  if (local_index(file.document.gpu)) file.document.gpu_description = plan.gpu;
  RETURN_IF_ERROR(write_if_asked(file, request));
  return status_of(findings);
}

}  // namespace gridlens::app
