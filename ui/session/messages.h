#pragma once

#include "ui/session/session.h"

namespace gridlens::ui {

/// What the compiler and the tracer have to say about the kernel, with their lines.
[[nodiscard]] Findings kernel_findings(const Session& session);

/// The plan's findings and, for an own kernel, those too. Errors come first.
[[nodiscard]] Findings shown_findings(const Session& session);

/// Whether a failure's message holds errors at lines of the source.
[[nodiscard]] bool is_compile_error(const Error& error);

}  // namespace gridlens::ui
