#include "core/code/languages.h"

#include <fmt/format.h>

namespace gridlens {

std::span<const Language> languages() {
  static constexpr auto table = std::to_array<Language>({{"cuda", "CUDA C++", write_cuda},
                                                         {"hip", "HIP", write_hip},
                                                         {"opencl", "OpenCL", write_opencl},
                                                         {"sycl", "SYCL", write_sycl},
                                                         {"numba", "Numba", write_numba},
                                                         {"cupy", "CuPy", write_cupy},
                                                         {"triton", "Triton", write_triton}});
  return table;
}

Result<std::string> launch_code(const Plan& plan, std::string_view language) {
  std::vector<std::string> names;
  for (const Language& each : languages()) names.emplace_back(each.name);
  ASSIGN_OR_RETURN(const auto index, choose("code", language, names));
  ASSIGN_OR_RETURN(const Recipe recipe, recipe_for(plan));
  return languages()[index.value_or(0)].write(recipe);
}

std::string heading(const Recipe& recipe, std::string_view marker) {
  return fmt::format("{0} {1}\n{0} Each argument points at offset 0 of a tensor's storage.\n",
                     marker, recipe.summary);
}

std::string pointer_names(const Recipe& recipe) {
  std::vector<std::string> names(recipe.pointers.size());
  std::ranges::transform(recipe.pointers, names.begin(), &Recipe::Pointer::name);
  return fmt::format("{}", fmt::join(names, ", "));
}

}  // namespace gridlens
