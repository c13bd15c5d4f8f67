#include "core/machine/races.h"

namespace gridlens::machine {

bool RaceCheck::conflicts(const Stamp& earlier, const Stamp& mine) const {
  if (ordering_.before(earlier, mine.thread())) return false;
  const MemoryUse& other = program_.ops[earlier.pc()].memory;
  if (earlier.is(Stamp::reads) && mine.is(Stamp::reads)) return false;
  if ((use_.seeds_atomic && other.strong) || (other.seeds_atomic && use_.strong)) return false;
  if (!use_.strong || !other.strong) return true;
  // Volatile data in one warp is legal, but it is nearly always code that counts on lockstep.
  return use_.is_volatile && other.is_volatile && earlier.block == mine.block &&
         earlier.warp() == mine.warp();
}

Stamp RaceCheck::rival_of_read(const Stamp& mine, const Stamp& last_write,
                               const Readers& readers) const {
  // Of several threads that wrote one value, only the last is remembered. It stands for its warp.
  const bool wrote_too = last_write.is(Stamp::agreed) && last_write.block == mine.block &&
                         last_write.warp() == mine.warp() && last_write.time != in_flight;
  if (!wrote_too && conflicts(last_write, mine)) return last_write;
  if (!last_write.is(Stamp::strong)) return {};
  for (const Stamp& earlier : readers) {
    if (conflicts(earlier, mine)) return earlier;
  }
  return {};
}

Stamp RaceCheck::write(Stamp mine, Stamp& last_write, Readers* readers, bool changes) const {
  const Stamp earlier = last_write;
  Stamp rival;
  const bool concurrent = !ordering_.before(earlier, mine.thread());
  const bool agrees =
      !changes && use_.action == Action::Write && (concurrent || earlier.is(Stamp::agreed));
  if (agrees) mine.who |= Stamp::agreed;
  last_write = mine;
  if (agrees) return {};
  if (concurrent && conflicts(earlier, mine)) rival = earlier;
  if (readers == nullptr) return rival;
  // A read comes first: a lost update is clearer as "reads what another writes".
  for (const Stamp& reader : *readers) {
    if (conflicts(reader, mine)) rival = reader;
  }
  // Atomics do not race with each other, but a later one may with the write that this one hides.
  if (earlier.is(Stamp::strong) ? concurrent
                                : mine.is(Stamp::strong) && !ordering_.settled(earlier))
    remember(earlier, ordering_.floor(), *readers);
  return rival;
}

}  // namespace gridlens::machine
