#pragma once

#include <stop_token>

#include "core/gpu/compiler.h"

namespace gridlens {

/// Fills in whatever a document with an own kernel still lacks of its entry, axes and shape,
/// arguments, block, grid and shared bytes. Sizes become axes of the shape, and the rest formulas
/// over them. Any other document comes back as it is.
[[nodiscard]] Result<Document> with_starting_launch(Document document, const Gpu& gpu,
                                                    Compiler& compiler,
                                                    const std::stop_token& stop = {});

}  // namespace gridlens
