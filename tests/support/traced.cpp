#include "tests/support/traced.h"

#include <set>

#include <fmt/ranges.h>

#include "core/examine/compiled_launch.h"

namespace gridlens::test {
namespace {

Compiler& suite_compiler() {
  static Compiler compiler;
  return compiler;
}

}  // namespace

void need_compiler() {
  if (const auto toolkit = suite_compiler().toolkit({}); !toolkit) {
    mark_skipped();
    QSKIP(toolkit.error().message.c_str());
  }
}

TraceJob job_for(const SmallLaunch& launch) {
  const Document document{
      .launches = {{.entry = "k",
                    .arguments = launch.arguments,
                    .block = launch.block,
                    .grid = launch.grid}},
      .kernel = Kernel{.path = launch.source.starts_with(".version") ? "k.ptx" : "k.cu",
                       .source = launch.source}};
  return must(trace_job(must(compile_launch(document, must(gpu_for({})), 0, suite_compiler()))));
}

Trace traced(const SmallLaunch& launch, const TraceOptions& options) {
  return must(trace(job_for(launch), options));
}

QStringList faults_of(const Trace& trace) {
  constexpr std::array kinds{"bounds",  "misaligned", "race",    "volatile",    "flag",
                             "barrier", "unwritten",  "endless", "unsupported", "trap"};
  QStringList faults;
  for (const Fault& fault : trace.faults) {
    std::set lines{fault.party.source.line};
    if (fault.other && fault.kind != Fault::Kind::DivergentBarrier)
      lines.insert(fault.other->source.line);
    faults << QString::fromStdString(fmt::format(
        "{} {}", kinds.at(static_cast<std::size_t>(fault.kind)), fmt::join(lines, ",")));
  }
  faults.removeDuplicates();
  return faults;
}

}  // namespace gridlens::test
