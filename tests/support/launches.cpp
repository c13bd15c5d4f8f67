#include "tests/support/launches.h"

#include <fmt/format.h>

namespace gridlens::test {

Settings any_small_launch(bool with_typed_grids) {
  const auto sometimes = [] { return any_count(0, 2) == 0; };
  Axes lengths(static_cast<std::size_t>(any_count(0, 4)));
  for (Count& length : lengths) length = any_count(1, &length == &lengths.back() ? 70 : 5);
  const Count vector = sometimes() ? 2 : 1;
  const std::string block =
      sometimes() ? std::to_string(32 * any_count(1, 3))
                  : fmt::format("{}, {}, {}", any_count(1, 9), any_count(1, 3), any_count(1, 2));
  Settings settings{{"shape", "(" + joined(lengths, ", ") + ")"},
                    {"mapping", mapping_names().at(any_count(0, 3))},
                    {"block", block},
                    {"vector", std::to_string(vector)},
                    {"items", std::to_string(vector * any_count(1, 3))},
                    {"blocked", flag_text(sometimes())},
                    {"wide", flag_text(sometimes())},
                    {"balanced", flag_text(sometimes())},
                    {"row-per", sometimes() ? "block" : ""},
                    {"layout", sometimes() ? "column-major" : ""},
                    {"align", sometimes() ? "8" : ""},
                    {"reverse", !lengths.empty() && sometimes() ? "0" : ""}};
  if (sometimes()) settings.push_back({"max-grid", std::to_string(any_count(2, 6))});
  if (with_typed_grids && sometimes()) {
    settings.push_back(
        {"grid", fmt::format("{}, {}, {}", any_count(1, 5), any_count(1, 3), any_count(1, 2))});
  }
  RC_LOG() << "settings:";
  for (const auto& [field, value] : settings) RC_LOG() << " --" << field << " '" << value << "'";
  return settings;
}

}  // namespace gridlens::test
