#pragma once

#include <optional>

#include "core/occupancy/occupancy.h"

namespace gridlens {

/// The usage nearest to this one with which an SM holds one block more. It trims the limiting
/// resources if that is enough, and the block otherwise. None if the SM has no block slot left.
[[nodiscard]] std::optional<Usage> gain_a_block(const Architecture& architecture,
                                                const Usage& usage);

/// What differs in `to`: "224 threads and 64 registers".
[[nodiscard]] std::string change_text(const Usage& from, const Usage& to);

/// The most registers per thread, up to the present number, that let `blocks` blocks fit.
[[nodiscard]] Count registers_for(const Architecture& architecture, Usage usage, Count blocks);

}  // namespace gridlens
