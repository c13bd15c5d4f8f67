#pragma once

#include <span>
#include <string>

#include "core/code/recipe.h"

namespace gridlens {

struct Language {
  std::string_view name;
  std::string_view label;
  std::string (*write)(const Recipe&);
};

[[nodiscard]] std::span<const Language> languages();

/// The launch, its guard and its index arithmetic: a kernel `visit` and a function `launch`.
[[nodiscard]] Result<std::string> launch_code(const Plan& plan, std::string_view language);

[[nodiscard]] std::string write_cuda(const Recipe& recipe);
[[nodiscard]] std::string write_hip(const Recipe& recipe);
[[nodiscard]] std::string write_opencl(const Recipe& recipe);
[[nodiscard]] std::string write_sycl(const Recipe& recipe);
[[nodiscard]] std::string write_numba(const Recipe& recipe);
[[nodiscard]] std::string write_cupy(const Recipe& recipe);
[[nodiscard]] std::string write_triton(const Recipe& recipe);

/// The CUDA kernel alone, with its includes.
[[nodiscard]] std::string cuda_kernel(const Recipe& recipe);

/// Collects lines of source at the current depth.
class SourceText {
 public:
  SourceText(std::size_t indent, std::size_t depth = 0) : indent_(indent), depth_(depth) {}

  void line(std::string_view text = {}) {
    text_ += std::string(text.empty() ? 0 : indent_ * depth_, ' ').append(text) + '\n';
  }
  void open(std::string_view text) {
    line(text);
    ++depth_;
  }
  void close(std::string_view text) {
    --depth_;
    line(text);
  }
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::size_t indent_;
  std::size_t depth_;
  std::string text_;
};

inline constexpr const char* empty_remark =
    "There are no elements, and an empty launch is an error.";
inline constexpr const char* work_remark = "Your work goes here.";

/// What the code is for, as a comment that starts with `marker`.
[[nodiscard]] std::string heading(const Recipe& recipe, std::string_view marker);
/// "x_data, y_data"
[[nodiscard]] std::string pointer_names(const Recipe& recipe);

}  // namespace gridlens
