#include "tests/support/kernel_cases.h"

#include <fmt/format.h>

#include "tests/support/suite.h"
#include "ui/files/files.h"

namespace gridlens::test {
namespace {

std::vector<std::string> texts_at(const Json& keys, const char* key) {
  return keys.value(key, std::vector<std::string>{});
}

Launch launch_of(const Json& keys, const std::string& folder) {
  Launch launch{.entry = keys.at("kernel"),
                .constants = texts_at(keys, "constants"),
                .tolerance = json_text(keys.value("tolerance", 0.0)),
                .block = joined(keys.at("block").get<Axes>(), ","),
                .grid = joined(keys.at("grid").get<Axes>(), ","),
                .shared = json_text(keys.at("shared"))};
  for (const std::string& argument : texts_at(keys, "args"))
    launch.arguments.push_back(replaced(argument, "=data/", "=" + folder + "data/"));
  const Json outputs = keys.value("outputs", Json::object());
  for (const auto& [argument, file] : outputs.items())
    launch.expected.push_back(fmt::format("{}={}{}", argument, folder, file.get<std::string>()));
  return launch;
}

}  // namespace

Document KernelCase::document() const {
  const std::string path = folder + keys.at("file").get<std::string>();
  Kernel kernel = must(ui::open_kernel(QString::fromStdString(path), {}));
  for (const auto& [macro, value] : keys.at("defines").items())
    kernel.defines.emplace_back(macro, json_text(value));
  kernel.options = texts_at(keys, "options");
  return {.launches = {launch_of(keys, folder)}, .kernel = std::move(kernel)};
}

QString KernelCase::options() const {
  const Launch launch = launch_of(keys, "");
  std::string line = fmt::format("{} --kernel '{}' --grid {} --block {} --shared {} --tolerance {}",
                                 keys.at("file").get<std::string>(), launch.entry, launch.grid,
                                 launch.block, launch.shared, launch.tolerance);
  for (const auto& [macro, value] : keys.at("defines").items())
    line += fmt::format(" -D {}={}", macro, json_text(value));
  for (const std::string& text : texts_at(keys, "options")) line += " " + text;
  for (const std::string& text : launch.constants) line += fmt::format(" --constant '{}'", text);
  for (const std::string& text : launch.arguments) line += fmt::format(" --arg '{}'", text);
  for (const std::string& text : launch.expected) line += " --expect " + text;
  return QString::fromStdString(line);
}

std::vector<KernelCase> kernel_cases(const std::string& set) {
  const std::string folder = TEST_DATA "/kernels/" + set + "/";
  std::vector<KernelCase> cases;
  for (const Json& keys :
       Json::parse(contents_of(QString::fromStdString(folder + "cases.json")).toStdString()))
    cases.push_back({folder, keys});
  return cases;
}

}  // namespace gridlens::test
