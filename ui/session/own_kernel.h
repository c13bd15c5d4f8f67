#pragma once

#include "core/document/view_state.h"
#include "core/plan/plan.h"

// The ways in which a document comes to hold the user's own kernel.

namespace gridlens::ui {

/// The document's GPU with this source, and a launch that awaits its starting values.
[[nodiscard]] Document with_new_kernel(const Document& document, std::string source);

/// The document with its kernel's source replaced. A built-in kernel becomes the user's own, with
/// the launch, the arguments and the macros that its plan gave it.
[[nodiscard]] Document with_source(Document document, const Plan& plan, std::string source);

/// Clears all that `with_starting_launch` fills in, but the entry.
[[nodiscard]] Document without_launch(Document document);

/// The views that a new kernel opens in.
void show_code_and_map(ViewState& view);

/// It has an own kernel, and nothing yet says how to launch it.
[[nodiscard]] bool awaits_launch(const Document& document);

}  // namespace gridlens::ui
