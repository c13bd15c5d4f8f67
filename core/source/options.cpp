#include "core/source/options.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "core/base/text.h"
#include "core/math/expression.h"

namespace gridlens {
namespace {

constexpr Count most_registers_allowed = 255;

constexpr auto option_table = std::to_array<CompilerOption>({
    {"--use_fast_math", "Fast math", "", "Use the quick, less exact forms of math functions."},
    {"--maxrregcount", "Most registers", "N", "The most registers that a thread may use."},
    {"--std", "C++ standard", "c++17,c++11,c++14,c++20", "The language that the file is in."},
    {"--fmad", "Fuse multiply-add", "true,false", "Compute a * b + c with one rounding."},
    {"--ftz", "Flush to zero", "false,true", "Treat subnormal floats as zero."},
    {"--prec-div", "Exact division", "true,false", "Round the quotient of floats correctly."},
    {"--prec-sqrt", "Exact square root", "true,false", "Round the root of a float correctly."},
    {"--restrict", "Restrict pointers", "", "Assume that a kernel's pointers never overlap."},
    {"--extra-device-vectorization", "Vectorize more", "", "Try harder to merge accesses."},
});

std::string bare_option(std::string_view name) {
  name.remove_prefix(std::min(name.find_first_not_of('-'), name.size()));
  return replaced(std::string(name), "_", "-");
}

Result<std::string> with_value(const CompilerOption& option, std::string_view value) {
  if (option.values.empty()) {
    if (value.empty()) return std::string(option.name);
    return bad_input(fmt::format("{} takes no value.", option.name));
  }
  if (option.values == "N") {
    const auto number = evaluate(value);
    if (number && *number >= 1 && *number <= most_registers_allowed)
      return fmt::format("{}={}", option.name, *number);
    return bad_input(fmt::format("{} takes a number from 1 to {}, not {}.", option.name,
                                 most_registers_allowed, in_quotes(value)));
  }
  const std::vector<std::string> values = split(option.values, ',');
  if (std::ranges::find(values, value) != values.end())
    return fmt::format("{}={}", option.name, value);
  return bad_input(
      fmt::format("{} takes {}, not {}.", option.name, listed(values, "or"), in_quotes(value)));
}

}  // namespace

std::span<const CompilerOption> compiler_options() { return option_table; }

Result<std::string> checked_option(std::string_view text) {
  text = trimmed(text);
  const std::size_t end = std::min(text.find_first_of("= "), text.size());
  std::vector<std::string> names;
  for (const CompilerOption& option : option_table) {
    if (bare_option(option.name) == bare_option(text.substr(0, end)))
      return with_value(option, trimmed(text.substr(std::min(end + 1, text.size()))));
    names.emplace_back(option.name);
  }
  return bad_input(fmt::format("{} is not among the compiler's options here, which are {}.",
                               in_quotes(text), listed(names, "and")));
}

}  // namespace gridlens
