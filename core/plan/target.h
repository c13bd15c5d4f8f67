#pragma once

#include <string_view>

#include "core/plan/plan.h"

namespace gridlens {

/// A place on the map, with the thread that comes to it if one does.
struct Target {
  Cell cell;
  std::optional<Slot> slot;
};

/// Reads an element, as `994, 1485` or by its row-major number, or a thread, as
/// `block 46,124 thread 13,2` in either order or by its number in the whole grid, or `idle`.
[[nodiscard]] Result<Target> find_target(const Plan& plan, std::string_view text);

/// The linear index of a block, from that or from its x, y and z.
[[nodiscard]] Result<Count> find_block(const Plan& plan, std::string_view text);

/// The row-major number of an element, from that or from its index.
[[nodiscard]] Result<Count> find_element(const Axes& lengths, std::string_view text,
                                         const Names& names);

/// A thread that has no element at all, if there is one.
[[nodiscard]] std::optional<Slot> an_idle_thread(const Plan& plan);

/// "[994, 1485]" for the element in a cell; empty if there is none.
[[nodiscard]] std::string element_label(const Plan& plan, const Cell& cell);

}  // namespace gridlens
