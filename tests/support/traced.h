#pragma once

#include "core/examine/examination.h"
#include "tests/support/suite.h"

namespace gridlens::test {

/// A launch of the kernel `k`, with its arguments as `--arg` takes them.
struct SmallLaunch {
  std::string source;  ///< PTX if it starts with ".version".
  std::vector<std::string> arguments;
  std::string grid = "1";
  std::string block = "64";
};

/// Skips the suite if there is no NVRTC. Call it in `initTestCase`.
void need_compiler();

[[nodiscard]] TraceJob job_for(const SmallLaunch& launch);
[[nodiscard]] Trace traced(const SmallLaunch& launch, const TraceOptions& options = {});

/// Each fault as "race 3,4": its kind and its lines.
[[nodiscard]] QStringList faults_of(const Trace& trace);

template <class T>
[[nodiscard]] std::vector<T> values_in(const Trace& trace, std::size_t array) {
  const TracedArray& traced_array = trace.arrays.at(array);
  std::vector<T> values(must(count_elements(traced_array.lengths)));
  traced_array.contents->read(0, std::as_writable_bytes(std::span(values)));
  return values;
}

}  // namespace gridlens::test
