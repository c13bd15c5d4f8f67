#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace gridlens {

enum class Vocabulary : std::uint8_t { Cuda, OpenCl, Sycl };

/// In the order of `Vocabulary`.
[[nodiscard]] const std::vector<std::string>& vocabulary_names();
/// CUDA's for a name that is none of them.
[[nodiscard]] Vocabulary vocabulary_named(std::string_view name);

/// Rewrites our own prose from CUDA's words: blocks become work-groups, and so on.
[[nodiscard]] std::string in_words(std::string_view text, Vocabulary words);

/// `blockIdx.x` becomes `get_group_id(0)`. SYCL counts dimensions from the slowest, so there x is
/// the last of `rank`.
[[nodiscard]] std::string with_ids_in(std::string formula, Vocabulary words, std::size_t rank);

}  // namespace gridlens
