#pragma once

#include <cstddef>
#include <vector>

namespace gridlens::machine {

/// The successors of each basic block. Block 0 is the entry.
using FlowGraph = std::vector<std::vector<std::size_t>>;

struct FlowPlace {
  std::size_t block = 0;
  /// It is not the block but the end of the loop that the block heads. Back edges go through it.
  bool latch = false;
};

/// Orders the blocks that can be reached so that every edge but a latch's goes forward, and a loop
/// comes whole before what follows it. A warp that always runs its lanes with the lowest place then
/// brings them together again as early as it can.
[[nodiscard]] std::vector<FlowPlace> flow_order(const FlowGraph& graph);

}  // namespace gridlens::machine
