#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

// The instruction test, which runs alike on a GPU and in the tracer. `tests/data/instructions`
// explains how its forms are written.

namespace gridlens::test {

inline constexpr int form_block = 128;
/// Each thread computes one case.
inline constexpr int form_cases = 4096;

struct FormInput {
  std::string kind;
  int operand = 0;  ///< The registers of a vector share it.

  friend auto operator<=>(const FormInput&, const FormInput&) = default;
};

/// The kernel `form(inputs, outputs)`. Both buffers are rows of 8 bytes a case.
struct FormKernel {
  std::string ptx;
  std::vector<FormInput> inputs;
  std::size_t output_bytes = 0;
};

/// Every form that the patterns in `forms.txt` stand for.
[[nodiscard]] std::vector<std::string> instruction_forms();
[[nodiscard]] FormKernel kernel_of_form(const std::string& form);

/// Edge values in all pairs, and then seeded random ones.
[[nodiscard]] std::string form_input_bytes(const std::vector<FormInput>& inputs);

[[nodiscard]] std::string digest_of(std::string_view outputs);
/// The digest of an H100's outputs, by form.
[[nodiscard]] std::map<std::string, std::string> recorded_digests();

}  // namespace gridlens::test
