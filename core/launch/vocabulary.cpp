#include "core/launch/vocabulary.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "core/math/dim3.h"
#include "core/math/tokens.h"

namespace gridlens {
namespace {

constexpr auto translations = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"block", "work-group"},
    {"Block", "Work-group"},
    {"thread", "work-item"},
    {"Thread", "Work-item"},
    {"warp", "sub-group"},
    {"Warp", "Sub-group"},
    {"blockIdx", "group id"},
    {"threadIdx", "local id"},
});

std::string translated(std::string_view word) {
  for (const auto& [cuda, other] : translations) {
    if (word == cuda) return std::string(other);
    if (word.ends_with('s') && word.substr(0, word.size() - 1) == cuda)
      return std::string(other) + 's';
  }
  return std::string(word);
}

}  // namespace

const std::vector<std::string>& vocabulary_names() {
  static const std::vector<std::string> names{"cuda", "opencl", "sycl"};
  return names;
}

Vocabulary vocabulary_named(std::string_view name) {
  const auto found = std::ranges::find(vocabulary_names(), name);
  return static_cast<Vocabulary>(
      found == vocabulary_names().end() ? 0 : found - vocabulary_names().begin());
}

std::string with_ids_in(std::string formula, Vocabulary words, std::size_t rank) {
  const bool sycl = words == Vocabulary::Sycl;
  for (std::size_t axis = 0; axis < 3 && words != Vocabulary::Cuda; ++axis) {
    const auto call = [&](std::string_view function) {
      return axis >= rank ? "0" : fmt::format("{}({})", function, sycl ? rank - 1 - axis : axis);
    };
    formula = replaced(formula, fmt::format("blockIdx.{}", axis_letters.at(axis)),
                       call(sycl ? "get_group" : "get_group_id"));
    formula =
        replaced(formula, fmt::format("threadIdx.{}", axis_letters.at(axis)), call("get_local_id"));
  }
  return formula;
}

std::string in_words(std::string_view text, Vocabulary words) {
  if (words == Vocabulary::Cuda) return std::string(text);
  std::string result;
  while (!text.empty()) {
    const auto length =
        std::max<std::size_t>(std::ranges::find_if_not(text, is_letter) - text.begin(), 1);
    result += translated(text.substr(0, length));
    text.remove_prefix(length);
  }
  return result;
}

}  // namespace gridlens
