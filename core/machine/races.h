#pragma once

#include "core/machine/ordering.h"

// Memory is watched in cells. A cell remembers its last write and two of the accesses since, chosen
// to lie as far apart as they can, so that a later write is unordered with one of them if it is
// with any.

namespace gridlens::machine {

using Readers = std::array<Stamp, 2>;

/// Each function checks one access to one cell and records it. It gives the earlier access that it
/// races with, or an empty stamp.
class RaceCheck {
 public:
  RaceCheck(const Program& program, const Ordering& ordering, const MemoryUse& use)
      : program_(program), ordering_(ordering), use_(use) {}

  Stamp read(const Stamp& mine, const Stamp& last_write, Readers& readers) const {
    const Stamp rival = ordering_.settled(last_write) && last_write.strong == 0
                            ? Stamp{}
                            : rival_of_read(mine, last_write, readers);
    remember(mine, readers);
    return rival;
  }

  /// `readers` may be null if the cell has had none. `changes` is false if the value stays.
  Stamp write(Stamp mine, Stamp& last_write, Readers* readers, bool changes) const;

 private:
  /// How far apart two threads are; 0 if the earlier access is of no more interest.
  [[nodiscard]] int distance(const Stamp& earlier, const Stamp& mine) const {
    if (ordering_.settled(earlier)) return 0;
    if (earlier.block != mine.block) return 3;
    if (earlier.warp() != mine.warp()) return 2;
    return earlier.thread != mine.thread ? 1 : 0;
  }

  void remember(const Stamp& mine, Readers& readers) const {
    if (distance(readers[0], mine) > distance(readers[1], mine)) readers[1] = readers[0];
    readers[0] = mine;
  }

  [[nodiscard]] Stamp rival_of_read(const Stamp& mine, const Stamp& last_write,
                                    const Readers& readers) const;
  [[nodiscard]] bool conflicts(const Stamp& earlier, const Stamp& mine) const;

  const Program& program_;
  const Ordering& ordering_;
  const MemoryUse& use_;
};

}  // namespace gridlens::machine
