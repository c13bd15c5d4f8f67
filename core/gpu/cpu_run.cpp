#include <chrono>

#include "core/examine/compiled_launch.h"
#include "core/examine/expectation.h"
#include "core/gpu/run_context.h"

namespace gridlens {
namespace {

/// Says how far it is once a second, so a short run says nothing.
BlockProgress each_second(const RunContext& context) {
  using Clock = std::chrono::steady_clock;
  return [&context, last = Clock::now()](Count done, Count total) mutable {
    if (Clock::now() - last < std::chrono::seconds(1)) return;
    last = Clock::now();
    context.phase("Running on the CPU, " + percent(real(done) / real(total)));
  };
}

}  // namespace

Result<> run_on_cpu(RunOutcome& outcome, const RunContext& context) {
  context.phase("Running on the CPU");
  outcome.on_cpu = true;
  const Document& document = outcome.document;
  const std::size_t last = document.launches.size() - 1;
  for (std::size_t i = 0; i < last; ++i) {
    ASSIGN_OR_RETURN(CompiledLaunch earlier,
                     compile_launch(document, context.gpu, i, context.compiler, context.stop));
    outcome.plans.push_back(std::move(earlier.plan));
  }
  ASSIGN_OR_RETURN(
      const Examination examination,
      examine(document, context.gpu, last, context.compiler, {.blocks = TraceOptions::Blocks::All},
              context.stop, each_second(context)));
  outcome.plans.push_back(examination.plan);
  Measurement measurement{.device = cpu_device, .verified = examination.check.verified};
  for (const Finding& finding : examination.findings) {
    if (finding.code == "wrong_result" && measurement.mismatch.empty())
      measurement.mismatch = finding.message;
    if (finding.severity == Severity::Error && !outcome.failure)
      outcome.failure = finding;
    else
      outcome.traced.push_back(finding);
  }
  if (!examination.trace) return {};
  outcome.printed = examination.trace->printed;
  if (!examination.trace->complete()) return {};
  for (const std::string& name : context.options.keep) {
    ASSIGN_OR_RETURN(const std::size_t buffer,
                     in_field("save", find_buffer(examination.plan, name)));
    outcome.kept[buffer] = examination.trace->arrays.at(buffer).contents;
  }
  outcome.measurement = std::move(measurement);
  return {};
}

}  // namespace gridlens
