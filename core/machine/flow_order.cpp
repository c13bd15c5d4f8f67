#include "core/machine/flow_order.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace gridlens::machine {
namespace {

/// Loops nested deeper still run rightly, but their lanes may meet again later than they could.
constexpr std::size_t max_loop_depth = 32;
constexpr std::size_t no_rank = std::numeric_limits<std::size_t>::max();

std::vector<std::size_t> reverse_postorder(const FlowGraph& graph) {
  std::vector<std::size_t> order;
  std::vector<bool> seen(graph.size());
  std::vector<std::pair<std::size_t, std::size_t>> stack{{0, 0}};  // A block, and its next edge.
  seen[0] = true;
  while (!stack.empty()) {
    auto& [block, edge] = stack.back();
    if (edge == graph[block].size()) {
      order.push_back(block);
      stack.pop_back();
    } else if (const std::size_t next = graph[block][edge++]; !seen[next]) {
      seen[next] = true;
      stack.emplace_back(next, 0);
    }
  }
  std::ranges::reverse(order);
  return order;
}

/// Adds `header` to the key of each block that leads back to it. All blocks go by their rank.
bool mark_loop(std::size_t header, const FlowGraph& predecessors,
               std::vector<std::vector<std::size_t>>& keys) {
  if (keys[header].size() >= max_loop_depth) return false;
  bool loops = false;
  std::vector<std::size_t> open{header};
  while (!open.empty()) {
    const std::size_t block = open.back();
    open.pop_back();
    for (const std::size_t before : predecessors[block]) {
      if (before < header) continue;
      loops = true;
      if (before == header || (!keys[before].empty() && keys[before].back() == header)) continue;
      keys[before].push_back(header);
      open.push_back(before);
    }
  }
  if (loops) keys[header].push_back(header);
  return loops;
}

}  // namespace

std::vector<FlowPlace> flow_order(const FlowGraph& graph) {
  const std::vector<std::size_t> ranked = reverse_postorder(graph);
  std::vector<std::size_t> rank(graph.size(), no_rank);
  for (std::size_t i = 0; i < ranked.size(); ++i) rank[ranked[i]] = i;
  FlowGraph predecessors(ranked.size());
  for (const std::size_t block : ranked) {
    for (const std::size_t next : graph[block]) predecessors[rank[next]].push_back(rank[block]);
  }

  // A place sorts by the headers of the loops around it, outermost first, and then by its own rank.
  std::vector<std::vector<std::size_t>> keys(ranked.size());
  std::vector<std::pair<std::vector<std::size_t>, FlowPlace>> places;
  for (std::size_t i = 0; i < ranked.size(); ++i) {
    if (mark_loop(i, predecessors, keys))
      places.emplace_back(keys[i], FlowPlace{ranked[i], true}).first.push_back(no_rank);
    places.emplace_back(keys[i], FlowPlace{ranked[i]}).first.push_back(i);
  }
  std::ranges::sort(places, {}, [](const auto& place) -> const auto& { return place.first; });
  std::vector<FlowPlace> order;
  order.reserve(places.size());
  for (const auto& place : places) order.push_back(place.second);
  return order;
}

}  // namespace gridlens::machine
