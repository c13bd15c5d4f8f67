#include "core/machine/report.h"

#include <cmath>

namespace gridlens::machine {
namespace {

/// An estimate for an absurd grid stops growing here, so that sums of many still fit.
constexpr double largest_estimate = 1e17;

void add_scaled(Count& sum, Count part, double weight) {
  const Count scaled =
      weight == 1 ? part : std::llround(std::min(real(part) * weight, largest_estimate));
  sum = (Checked(sum) + scaled).saturated();
}

void add_scaled(Traffic& sum, const Traffic& part, double weight) {
  add_scaled(sum.requests, part.requests, weight);
  add_scaled(sum.cost, part.cost, weight);
  add_scaled(sum.ideal, part.ideal, weight);
}

void add_op(Counters& counters, const Op& op, const OpTally& tally) {
  if (op.counted) {
    add_scaled(counters.warp_instructions, tally.warps, 1);
    add_scaled(counters.thread_instructions, tally.threads, 1);
  }
  add_scaled(counters.flows.at(static_cast<std::size_t>(op.memory.in_global)), tally.global, 1);
  add_scaled(counters.flows.at(static_cast<std::size_t>(op.memory.in_shared)), tally.shared, 1);
}

/// A read that comes too early finds memory unwritten, but the race is the fault.
bool explained_by(const Fault& read, const Fault& race) {
  return read.kind == Fault::Kind::UninitializedRead && race.other && race.array == read.array &&
         (race.party.source == read.party.source || race.other->source == read.party.source);
}

}  // namespace

void Report::add(const Fault& fault) {
  const SourceLine own = fault.party.source;
  const bool pair = fault.other && fault.kind != Fault::Kind::DivergentBarrier;
  const SourceLine other = pair ? fault.other->source : own;
  const FaultKey key{std::min(own, other), fault.kind, std::max(own, other), fault.array,
                     pair ? "" : fault.party.action};
  const auto [found, fresh] = faults_.try_emplace(key, fault);
  if (fresh) return;
  const Count count = found->second.count + fault.count;
  if (fault.party.thread.block < found->second.party.thread.block) found->second = fault;
  found->second.count = count;
}

void Report::print(Count block, std::string_view text) {
  printed_[block] += text;
  printed_bytes_ += text.size();
}

void Report::absorb(const Report& other, double weight) {
  for (std::size_t pc = 0; pc < tallies.size(); ++pc) {
    add_scaled(tallies[pc].warps, other.tallies[pc].warps, weight);
    add_scaled(tallies[pc].threads, other.tallies[pc].threads, weight);
    add_scaled(tallies[pc].global, other.tallies[pc].global, weight);
    add_scaled(tallies[pc].shared, other.tallies[pc].shared, weight);
  }
  blocks += other.blocks;
  incomplete_blocks += other.incomplete_blocks;
  for (const auto& [key, fault] : other.faults_) add(fault);
  printed_.insert(other.printed_.begin(), other.printed_.end());
}

void Report::describe(const Program& program, Trace& trace) const {
  trace.blocks_traced = blocks;
  trace.blocks_incomplete = incomplete_blocks;
  std::map<SourceLine, Counters> lines;
  for (const Op& op : program.ops) {
    const OpTally& tally = tallies[program.pc_of(op)];
    if (tally.warps == 0 || !op.counted) continue;
    add_op(trace.counters, op, tally);
    add_op(lines[op.source], op, tally);
  }
  for (const auto& [source, counters] : lines) trace.lines.push_back({source, counters});
  for (const auto& [key, fault] : faults_) {
    const auto explains = [&](const auto& entry) { return explained_by(fault, entry.second); };
    if (std::ranges::none_of(faults_, explains)) trace.faults.push_back(fault);
  }
  for (const auto& [block, text] : printed_) trace.printed += text;
  trace.printed.resize(std::min(trace.printed.size(), max_printed_bytes));
}

}  // namespace gridlens::machine
