#include "app/commands/trace_report.h"

#include <algorithm>

#include <fmt/format.h>

#include "app/commands/report.h"

namespace gridlens::app {
namespace {

/// In the order of `Flow`.
constexpr std::array<const char*, flow_count> flow_keys{
    "global_load",  "global_store",  "global_atomic", "shared_load",
    "shared_store", "shared_atomic", "shared_copy"};

const char* cost_unit(std::size_t flow) {
  return is_shared(static_cast<Flow>(flow)) ? "wavefront" : "sector";
}

Json counters_json(const Counters& counters) {
  Json json = Json::object();
  for (std::size_t flow = 0; flow < flow_count; ++flow) {
    const Traffic& traffic = counters.flows.at(flow);
    json[fmt::format("{}_requests", flow_keys.at(flow))] = traffic.requests;
    json[fmt::format("{}_{}s", flow_keys.at(flow), cost_unit(flow))] = traffic.cost;
    json[fmt::format("{}_ideal_{}s", flow_keys.at(flow), cost_unit(flow))] = traffic.ideal;
  }
  return json;
}

Json instructions_json(const Counters& counters) {
  return {{"thread_instructions", counters.thread_instructions},
          {"warp_instructions", counters.warp_instructions}};
}

std::string active_lanes_text(const Counters& counters) {
  return fmt::format("{:.1f}", ratio(counters.thread_instructions, counters.warp_instructions));
}

std::string blocks_text(const Trace& trace) {
  std::string text = trace.blocks_traced == trace.blocks_total
                         ? counted(trace.blocks_total, "block") + ", the whole grid"
                         : fmt::format("{} of {}", grouped(trace.blocks_traced),
                                       counted(trace.blocks_total, "block"));
  if (trace.estimated) text += "; the counts are estimates for the whole grid";
  return trace.aborted ? text + "; a fault ended the trace" : text;
}

/// The lines of each of the job's files.
std::vector<std::vector<std::string>> listings_of(const Examination& examination) {
  const Kernel kernel = examination.document.kernel.value_or(Kernel{});
  std::vector<std::vector<std::string>> listings{split(kernel.source, '\n')};
  for (std::size_t file = 1; file < examination.job.files.size(); ++file) {
    const auto header = std::ranges::find(kernel.headers, examination.job.files[file],
                                          &Definitions::value_type::first);
    listings.push_back(split(header == kernel.headers.end() ? "" : header->second, '\n'));
  }
  return listings;
}

/// At most `most` bytes, ending on a whole character.
std::string excerpt_of(std::string_view line, std::size_t most) {
  line = trimmed(line);
  if (line.size() <= most) return std::string(line);
  while (most > 0 && (static_cast<unsigned char>(line[most]) & 0xc0) == 0x80) --most;
  return std::string(line.substr(0, most)) + "…";
}

using TableRow = std::array<std::string, 7>;

/// A row for each kind of access, or one bare row for a line that has none but leaves lanes idle.
void add_table_rows(std::vector<TableRow>& rows, const std::string& label, const Counters& counters,
                    const std::string& source) {
  const std::size_t first = rows.size();
  for (std::size_t flow = 0; flow < flow_count; ++flow) {
    const auto& [requests, cost, ideal] = counters.flows.at(flow);
    if (requests == 0) continue;
    rows.push_back({"", "", replaced(flow_keys.at(flow), "_", " "), grouped(requests),
                    fmt::format("{:.2f}", ratio(cost, requests)),
                    fmt::format("{:.2f}", ratio(ideal, requests))});
  }
  if (rows.size() == first &&
      ratio(counters.thread_instructions, counters.warp_instructions) > warp_size / 2.0)
    return;
  if (rows.size() == first) rows.emplace_back();
  rows[first][0] = label;
  rows[first][1] = active_lanes_text(counters);
  rows[first][6] = source;
}

std::string table_text(const Examination& examination, const Trace& trace) {
  const auto listings = listings_of(examination);
  std::vector<TableRow> rows{{"Line", "Lanes", "Access", "Requests", "Cost", "Ideal", "Source"}};
  for (const auto& [source, counters] : trace.lines) {
    const std::vector<std::string>& listing = listings.at(source.file);
    const bool listed = source.line > 0 && source.line <= std::ssize(listing);
    const std::string file = source.file == 0 ? "" : examination.job.files.at(source.file) + ":";
    add_table_rows(
        rows,
        file.substr(file.rfind('/') + 1) + (source.line > 0 ? std::to_string(source.line) : "?"),
        counters, listed ? excerpt_of(listing[source.line - 1], 60) : "");
  }
  if (rows.size() == 1) return {};
  std::array<std::size_t, 6> widths{};
  for (const TableRow& row : rows) {
    for (std::size_t i = 0; i < widths.size(); ++i)
      widths.at(i) = std::max(widths.at(i), row.at(i).size());
  }
  std::string text = "\nCost is sectors or wavefronts per request.\n";
  for (const TableRow& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < widths.size(); ++i)
      line += i == 2 ? fmt::format("{:<{}}  ", row.at(i), widths.at(i))
                     : fmt::format("{:>{}}  ", row.at(i), widths.at(i));
    line += row.back();
    text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  }
  return text;
}

}  // namespace

Json trace_json(const Examination& examination) {
  const Trace untraced{.blocks_total = examination.plan.grid.volume()};
  const Trace& trace = examination.trace ? *examination.trace : untraced;
  const Check& check = examination.check;
  Json json{{"blocks_traced", trace.blocks_traced},
            {"blocks_total", trace.blocks_total},
            {"blocks_incomplete", trace.blocks_incomplete},
            {"estimated", trace.estimated},
            {"aborted", trace.aborted},
            {"verified", check.verified ? Json(*check.verified) : Json()},
            {"check", check.note},
            {"printed", trace.printed}};
  json.update(instructions_json(trace.counters));
  json["counters"] = counters_json(trace.counters);
  json["lines"] = Json::array();
  for (const auto& [source, counters] : trace.lines) {
    Json line{{"line", source.line}};
    if (source.file != 0) line["file"] = examination.job.files.at(source.file);
    line.update(instructions_json(counters));
    line.update(counters_json(counters));
    json["lines"].push_back(std::move(line));
  }
  return json;
}

Json trials_json(std::span<const SizeTrial> trials) {
  Json list = Json::array();
  for (const SizeTrial& trial : trials)
    list.push_back({{"shape", trial.shape},
                    {"passed", trial.failures.empty()},
                    {"findings", findings_json(trial.failures)}});
  return list;
}

std::string trace_text(const Examination& examination) {
  std::string text;
  if (const auto& trace = examination.trace) {
    const Counters& counters = trace->counters;
    text =
        report_line("Traced", blocks_text(*trace)) +
        report_line("Instructions",
                    fmt::format("{} by threads and {} by warps, so {} lanes are active",
                                grouped(counters.thread_instructions),
                                grouped(counters.warp_instructions), active_lanes_text(counters)));
    for (std::size_t flow = 0; flow < flow_count; ++flow) {
      const auto& [requests, cost, ideal] = counters.flows.at(flow);
      if (requests == 0) continue;
      text +=
          report_line(replaced(replaced(replaced(flow_keys.at(flow), "_", " "), "global", "Global"),
                               "shared", "Shared"),
                      fmt::format("{}, {}, ideally {}", counted(requests, "request"),
                                  counted(cost, cost_unit(flow)), grouped(ideal)));
    }
  }
  const Check& check = examination.check;
  if (!check.verified) return text + report_line("Result", "not checked: " + check.note);
  return text + report_line("Result", fmt::format("{} ({})", *check.verified ? "verified" : "wrong",
                                                  check.note));
}

std::string printed_text(const std::string& printed) {
  if (printed.empty()) return {};
  return fmt::format("\nThe kernel printed:\n{}{}", printed, printed.ends_with('\n') ? "" : "\n");
}

std::string lines_text(const Examination& examination) {
  if (!examination.trace) return {};
  return table_text(examination, *examination.trace) + printed_text(examination.trace->printed);
}

std::string trials_text(const std::string& axes, std::span<const SizeTrial> trials) {
  if (trials.empty()) return {};
  const std::string last = named_shape_text(axes, trials.back().shape);
  if (trials.back().failures.empty())
    return report_line("Awkward sizes", fmt::format("{} tried, up to {}, and none fails",
                                                    counted(std::ssize(trials), "shape"), last));
  return report_line("Awkward sizes", fmt::format("the smallest that fails is {}", last));
}

}  // namespace gridlens::app
