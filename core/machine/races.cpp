#include "core/machine/races.h"

namespace gridlens::machine {

bool RaceCheck::conflicts(const Stamp& earlier, const Stamp& mine) const {
  if (ordering_.before(earlier, mine.thread())) return false;
  const MemoryUse& other = program_.ops[earlier.pc()].memory;
  if (earlier.is(Stamp::reads) && mine.is(Stamp::reads)) return false;
  if ((use_.seeds_atomic && other.strong) || (other.seeds_atomic && use_.strong)) return false;
  if (!use_.strong || !other.strong) return true;
  if (earlier.block != mine.block) return use_.block_scope || other.block_scope;
  if (!use_.is_volatile || !other.is_volatile) return false;
  // Volatile data is legal, but unless it is a flag, its users have left a barrier out.
  const auto reads_data = [](const MemoryUse& use) {
    return use.action == Action::Read && !use.only_compared;
  };
  return earlier.warp() == mine.warp() || reads_data(use_) || reads_data(other);
}

std::optional<Fault::Kind> RaceCheck::kind_of_race(const Stamp& rival, Ordinal block,
                                                   bool in_shared) const {
  const MemoryUse& other = program_.ops[rival.pc()].memory;
  if (use_.is_volatile && other.is_volatile && rival.block == block)
    return in_shared ? std::optional(Fault::Kind::VolatileRace) : std::nullopt;
  const auto tests_and_sets = [](const MemoryUse& read, const MemoryUse& write) {
    return read.only_compared && read.action == Action::Read && write.writes_constant;
  };
  const bool flags = !in_shared && (tests_and_sets(use_, other) || tests_and_sets(other, use_));
  return flags ? Fault::Kind::FlagRace : Fault::Kind::Race;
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
