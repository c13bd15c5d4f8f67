#include "core/examine/wording.h"

#include <algorithm>

#include <fmt/format.h>

namespace gridlens {
namespace {

std::string header_of(const TraceJob& job, SourceLine source) {
  return source.file == 0 ? "" : job.files.at(source.file);
}

}  // namespace

std::string thread_phrase(const TraceJob& job, ThreadId thread) {
  return fmt::format("thread {} of block {}",
                     index_text(job.block.index_of(thread.thread), job.block),
                     index_text(job.grid.index_of(thread.block), job.grid));
}

std::string element_phrase(const TracedArray& array, Count element) {
  const bool flat =
      element < 0 || array.lengths.empty() || std::ranges::count(array.lengths, 0) > 0;
  return array.name + element_text(flat ? Axes{element} : unravel(element, array.lengths));
}

std::string line_phrase(const TraceJob& job, SourceLine source) {
  if (source.line == 0) return "a line that the compiler does not name";
  return fmt::format("line {}{}{}", source.line, source.file == 0 ? "" : " of ",
                     header_of(job, source));
}

void add_line(Finding& finding, const TraceJob& job, SourceLine source) {
  if (source.line == 0) return;
  if (finding.lines.empty()) finding.file = header_of(job, source);
  const auto place = std::ranges::lower_bound(finding.lines, source.line);
  if (finding.file == header_of(job, source) &&
      (place == finding.lines.end() || *place != source.line))
    finding.lines.insert(place, source.line);
}

}  // namespace gridlens
