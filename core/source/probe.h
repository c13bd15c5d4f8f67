#pragma once

#include <array>

#include "core/source/signature.h"
#include "core/source/slice.h"

namespace gridlens::source {

/// Has the compiler describe the parameters of kernels; see `resources/include/probe.cuh`.
class Probe {
 public:
  explicit Probe(const Slice& slice);

  /// For the end of the prelude.
  [[nodiscard]] std::string text() const;
  /// The two expressions whose mangled names `read` takes.
  [[nodiscard]] static std::array<std::string, 2> questions(const std::string& kernel);
  /// The parameters have no names yet.
  [[nodiscard]] std::vector<Parameter> read(const std::string& types,
                                            const std::string& numbers) const;

  /// The PTX without the variables that asking added.
  [[nodiscard]] static std::string without_traces(std::string_view ptx);

 private:
  std::vector<std::string> members_;
};

/// Empty if it is no mangled name.
[[nodiscard]] std::string demangled(const std::string& symbol);

/// The type as people write it, "const float*", from the demangler's "float const*".
[[nodiscard]] std::string usual_spelling(std::string type);

/// The name of the element type that a C++ type is; empty if it is none.
[[nodiscard]] std::string element_named(std::string_view type);

}  // namespace gridlens::source
