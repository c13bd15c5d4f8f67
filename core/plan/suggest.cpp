#include "core/plan/suggest.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/findings/rules.h"
#include "core/plan/accesses.h"

namespace gridlens {
namespace {

/// A round figure for a load from device memory under load, on any recent GPU.
constexpr double memory_latency_ns = 800;
/// A later candidate must win by this much, so that near ties go to the plainer launch.
constexpr double worthwhile = 0.98;

struct Merit {
  double overfetch = 1;
  double in_flight = 0;  ///< Bytes per SM.
  double wanted =
      1;  ///< Bandwidth times latency: the bytes in flight that keep an SM's share of memory busy.
  double cost = 1;
};

Merit merit_of(const Plan& plan) {
  const double sms = real(std::max<Count>(plan.gpu.sm_count, 1));
  Merit merit{.overfetch = overfetch(plan),
              .wanted = plan.gpu.bandwidth_gb_s > 0
                            ? plan.gpu.bandwidth_gb_s * memory_latency_ns / sms
                            : 8192};
  const double blocks =
      std::min(real(plan.occupancy.blocks_per_sm), real(plan.grid.volume()) / sms);
  const double useful =
      real(plan.mapping->elements()) / real(plan.total_threads) / real(plan.mapping->passes());
  merit.in_flight =
      blocks * real(plan.usage.threads) * useful * real(plan.buffers.front().type.bytes);

  double scatter = 1;  // Sectors of one line come at less cost than as many from different lines.
  double requests = 1;
  for (const PlannedBuffer& buffer : plan.buffers) {
    const SectorCost cost = sampled_cost(plan, buffer);
    scatter = std::max(scatter, ratio(cost.lines * line_bytes, cost.used_bytes));
    requests = std::max(requests, ratio(cost.requests * line_bytes, cost.used_bytes));
  }
  const double tail = plan.waves && plan.waves->count() > 1
                          ? real(plan.waves->count()) / plan.waves->fractional()
                          : 1;
  const double idle_sms = std::max(1.0, sms / real(plan.grid.volume()));
  merit.cost = merit.overfetch * std::max(1.0, merit.wanted / merit.in_flight) *
               std::sqrt(tail * requests) * std::pow(scatter * idle_sms, 0.1);
  // A tensor too small to fill the memory system gains nothing from wider accesses.
  if (real(plan.buffers.front().span_bytes()) < merit.wanted * sms / 4)
    merit.cost =
        merit.overfetch * real(plan.mapping->passes()) * (1 + 0.05 * real(plan.work.items));
  return merit;
}

std::vector<Dim3> blocks_for(MappingKind kind) {
  std::vector<Dim3> blocks;
  for (const Count threads : {256, 128, 512, 1024, 64}) {
    if (kind != MappingKind::Tiled) blocks.push_back({threads, 1, 1});
    for (const Count x : {32, 16, 8, 4, 2, 1}) {
      if (kind == MappingKind::Tiled && (threads == 256 || x >= 16))
        blocks.push_back({x, threads / x, 1});
    }
  }
  return blocks;
}

void add_candidates(std::vector<Settings>& candidates, MappingKind kind, Count items,
                    Count vector) {
  const auto unless_one = [](Count value) { return value == 1 ? "" : std::to_string(value); };
  const std::vector<std::string> teams = kind == MappingKind::Row
                                             ? std::vector<std::string>{"", "block", "warp"}
                                             : std::vector<std::string>{""};
  for (const Dim3 block : blocks_for(kind)) {
    for (const std::string& team : teams) {
      Settings settings{{"mapping", mapping_name(kind)},
                        {"block", extent_text(block, ", ")},
                        {"items", unless_one(items)},
                        {"vector", unless_one(vector)},
                        {"row-per", team}};
      for (const char* field :
           {"grid", "global", "local", "tile", "thread-tile", "wide", "blocked", "items-for"})
        settings.push_back({field, ""});
      candidates.push_back(std::move(settings));
    }
  }
}

/// The plainest first.
std::vector<Settings> candidates_for(const Plan& plan) {
  // Without a kernel nothing asks for a loop, and one axis has no use for tiles.
  std::vector kinds{plan.has_kernel ? plan.work.kind : MappingKind::Flat};
  if (!plan.has_kernel && plan.tensor()->rank() > 1) kinds.push_back(MappingKind::Tiled);
  std::vector<Settings> candidates;
  for (const MappingKind kind : kinds) {
    for (Count vector = 1; vector * plan.buffers.front().type.bytes <= 16; vector *= 2)
      add_candidates(candidates, kind, vector, vector);
    for (const Count items : {2, 4, 8}) add_candidates(candidates, kind, items, 1);
  }
  return candidates;
}

bool sound(const Plan& plan) {
  const Findings layout = layout_findings(plan);
  return plan.mapping && !has_error(limit_findings(plan)) &&
         std::ranges::find(layout, "misaligned_vector", &Finding::code) == layout.end();
}

std::vector<std::string> reasons_for(const Plan& best, const Plan& now) {
  const auto versus = [&](const auto& text) {
    const std::string after = text(best);
    const std::string before = now.mapping ? text(now) : after;
    return before == after ? after : fmt::format("{} (now {})", after, before);
  };
  const auto bytes = [](double value) { return bytes_text(std::llround(value)); };
  std::vector<std::string> reasons{
      "Sectors fetch " + versus([](const Plan& plan) { return rounded(overfetch(plan)); }) +
          " times the bytes used.",
      fmt::format(
          "Occupancy is {}, which keeps {} in flight per SM; about {} fill the memory system.",
          versus([](const Plan& plan) { return percent(plan.occupancy.fraction()); }),
          versus([&](const Plan& plan) { return bytes(merit_of(plan).in_flight); }),
          bytes(merit_of(best).wanted))};
  if (best.waves)
    reasons.push_back("Waves: " + versus([](const Plan& plan) {
                        return plan.waves ? rounded(plan.waves->fractional()) : "none";
                      }) +
                      ".");
  if (best.has_kernel) reasons.emplace_back("The kernel fixes the mapping.");
  return reasons;
}

}  // namespace

Result<Suggestion> suggest(const Document& document, const Plan& plan) {
  if (plan.own_kernel)
    return bad_input(
        "A suggestion needs a mapping, and this kernel declares none. Only its author knows which "
        "blocks it can take.");
  if (plan.tensor() == nullptr || plan.tensor()->elements() == 0)
    return bad_input("A suggestion needs a shape with elements.", "shape");
  if (plan.product || plan.stencil)
    return bad_input(
        "Suggestions model kernels that stream through memory, not a matrix product or a stencil.");
  std::optional<Plan> best;
  Settings best_settings;
  double least_cost = 0;
  for (const Settings& settings : candidates_for(plan)) {
    auto candidate =
        draft_plan(edited(document, settings, {plan.launch}), plan.gpu, plan.launch, plan.compiled);
    if (!candidate || !sound(*candidate)) continue;
    const double cost = merit_of(*candidate).cost;
    if (best && cost >= worthwhile * least_cost) continue;
    best = *std::move(candidate);
    best_settings = settings;
    least_cost = cost;
  }
  if (!best)
    return bad_input(
        "No block is legal with these registers, this shared memory and this cap on the grid.");
  std::string label = fmt::format("{}, blocks of {}, {}", mapping_name(best->work.kind),
                                  extent_text(best->work.block), counted(best->work.items, "item"));
  if (best->work.vector > 1) label += " in one vector";
  if (best->work.kind == MappingKind::Row)
    label += best->row_per_warp ? ", a warp per row" : ", a block per row";
  return Suggestion{{label, best_settings}, reasons_for(*best, plan)};
}

}  // namespace gridlens
