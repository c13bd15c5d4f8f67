#pragma once

#include "core/machine/ordering.h"

// Memory is watched in cells. A cell remembers its last write and two of the accesses since, chosen
// to lie as far apart as they can. That finds every race where whole warps or blocks synchronise.

namespace gridlens::machine {

using Readers = std::array<Stamp, 2>;

/// Keeps `mine`, and the one of the others that is further from it. `floor` is the time of the
/// block's last barrier.
inline void remember(const Stamp& mine, Time floor, Readers& readers) {
  const auto distance = [&](const Stamp& earlier) -> unsigned {
    if (earlier.block != mine.block) return earlier.time == 0 ? 0 : max_block_threads;
    // Threads of two warps differ in higher bits than two lanes of one.
    return earlier.time < floor || earlier.time == 0 ? 0 : earlier.thread() ^ mine.thread();
  };
  if (distance(readers[0]) > distance(readers[1])) readers[1] = readers[0];
  readers[0] = mine;
}

/// Each function checks one access to one cell and records it. It gives the earlier access that it
/// races with, or an empty stamp.
class RaceCheck {
 public:
  RaceCheck(const Program& program, const Ordering& ordering, const MemoryUse& use)
      : program_(program), ordering_(ordering), use_(use) {}

  Stamp read(const Stamp& mine, const Stamp& last_write, Readers& readers) const {
    const Stamp rival = ordering_.settled(last_write) && !last_write.is(Stamp::strong)
                            ? Stamp{}
                            : rival_of_read(mine, last_write, readers);
    remember(mine, ordering_.floor(), readers);
    return rival;
  }

  /// `readers` may be null if the cell has had none. `changes` is false if the value stays.
  Stamp write(Stamp mine, Stamp& last_write, Readers* readers, bool changes) const;

  /// None for one that is not worth a finding.
  [[nodiscard]] std::optional<Fault::Kind> kind_of_race(const Stamp& rival, Ordinal block,
                                                        bool in_shared) const;

 private:
  [[nodiscard]] Stamp rival_of_read(const Stamp& mine, const Stamp& last_write,
                                    const Readers& readers) const;
  [[nodiscard]] bool conflicts(const Stamp& earlier, const Stamp& mine) const;

  const Program& program_;
  const Ordering& ordering_;
  const MemoryUse& use_;
};

}  // namespace gridlens::machine
