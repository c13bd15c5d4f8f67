#pragma once

#include <map>
#include <tuple>

#include "core/machine/program.h"

namespace gridlens::machine {

struct OpTally {
  Count warps = 0;
  Count threads = 0;
  Traffic global;
  Traffic shared;
};

inline constexpr std::size_t max_printed_bytes = 1 << 20;

/// What some blocks have counted and found. Reports add up to the same whole however the blocks
/// were dealt out among them.
class Report {
 public:
  explicit Report(const Program& program) : tallies(program.ops.size()) {}

  /// Counts `fault.count` cases, and keeps the one from the lowest block.
  void add(const Fault& fault);
  [[nodiscard]] bool takes_text() const { return printed_bytes_ < max_printed_bytes; }
  void print(Count block, std::string_view text);

  /// Takes in the other's faults and text. Its tallies count `weight` times.
  void absorb(const Report& other, double weight);
  /// Fills in the counters, the lines, the faults and the text.
  void describe(const Program& program, Trace& trace) const;

  std::vector<OpTally> tallies;  ///< For each op.
  Count blocks = 0;
  Count incomplete_blocks = 0;

 private:
  using FaultKey =
      std::tuple<SourceLine, Fault::Kind, SourceLine, std::optional<std::size_t>, std::string>;

  std::map<FaultKey, Fault> faults_;
  std::map<Count, std::string> printed_;  ///< By block.
  std::size_t printed_bytes_ = 0;
};

}  // namespace gridlens::machine
