#pragma once

#include <stop_token>

#include "core/gpu/compiler.h"

namespace gridlens::ui {

/// A document whose launch suits its kernel as that stood at one time.
struct Fitting {
  Document document;
  std::shared_ptr<const Binary> binary;  ///< Null if the kernel has not been compiled.
  /// The starting values that it was last given. What differs from them, the user typed.
  Document offered;

  [[nodiscard]] std::span<const Parameter> parameters() const {
    return binary ? binary->entries.front().parameters : std::span<const Parameter>();
  }
};

/// Compiles an own kernel and keeps its launch in step with it. A launch that is blank gets
/// starting values. So does one whose kernel or parameters have changed since `before`, but for
/// what the user typed.
[[nodiscard]] Result<Fitting> refit(Document document, const Fitting& before, const Gpu& gpu,
                                    std::size_t launch, Compiler& compiler,
                                    const std::stop_token& stop);

}  // namespace gridlens::ui
