#include <fmt/format.h>

#include "app/commands/report.h"
#include "app/commands/request.h"
#include "core/hardware/catalogue.h"

namespace gridlens::app {
namespace {

void print_table(std::string_view heading, std::span<const Gpu> gpus) {
  constexpr std::string_view row = "{:<18}{:>5}{:>5}{:>10}{:>7}  {}\n";
  fmt::print(row, heading, "CC", "SMs", "Memory", "GB/s", "Name");
  for (const Gpu& gpu : gpus) {
    fmt::print(row, gpu.alias, capability_text(gpu.architecture.capability), gpu.sm_count,
               bytes_text(gpu.memory_bytes), rounded(gpu.bandwidth_gb_s), gpu.name);
  }
}

Json gpus_json(std::span<const Gpu> gpus) {
  Json list = Json::array();
  for (const Gpu& gpu : gpus) list.push_back(gpu_json(gpu));
  return list;
}

}  // namespace

Result<ExitStatus> gpus_command(const Request& request) {
  const auto found = Host(request.worker).attached({});
  if (!found && !request.worker.empty()) return std::unexpected(found.error());
  std::vector<Gpu> attached = found.value_or(Attached{}).gpus;
  for (std::size_t i = 0; i < attached.size(); ++i) attached[i].alias = fmt::format("local:{}", i);
  if (request.json) {
    print_json({{"known", gpus_json(known_gpus())},
                {"attached", gpus_json(attached)},
                {"attached_error", found ? Json() : Json(found.error().message)}});
    return Done;
  }
  print_table("Known", known_gpus());
  fmt::print("\n");
  if (found) {
    print_table("Attached", attached);
  } else {
    fmt::print("Attached: none. {}\n", found.error().message);
  }
  return Done;
}

}  // namespace gridlens::app
