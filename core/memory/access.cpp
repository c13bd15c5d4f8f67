#include "core/memory/access.h"

#include <algorithm>
#include <utility>

namespace gridlens {
namespace {

/// Whether every active lane has the address of lane `i ^ partner`, or an inactive partner.
bool paired(const WarpAccess& access, std::size_t partner) {
  for (std::size_t lane = 0; lane < warp_size; ++lane) {
    if (access.active[lane] && access.active[lane ^ partner] &&
        access.addresses.at(lane) != access.addresses.at(lane ^ partner))
      return false;
  }
  return true;
}

/// A wavefront carries 128 bytes. Lanes that load in pairs share theirs, so twice as many fit.
Count lanes_per_group(const WarpAccess& access) {
  if (access.width <= bank_bytes) return warp_size;
  const bool doubled = !access.store && (paired(access, 1) || paired(access, 2));
  return bank_count * bank_bytes / access.width * (doubled ? 2 : 1);
}

}  // namespace

std::vector<Sector> sectors_of(const WarpAccess& access) {
  std::vector<Sector> sectors;
  for (std::size_t lane = 0; lane < warp_size; ++lane) {
    Count address = access.addresses.at(lane);
    for (Count left = access.active[lane] ? access.width : 0; left > 0;) {
      const Count index = floor_div(address, sector_bytes);
      const Count first = address - index * sector_bytes;
      const Count bytes = std::min(left, sector_bytes - first);
      auto sector = std::ranges::lower_bound(sectors, index, {}, &Sector::index);
      if (sector == sectors.end() || sector->index != index)
        sector = sectors.insert(sector, Sector{index});
      sector->used |= ((std::uint64_t{1} << bytes) - 1) << first;
      address += bytes;
      left -= bytes;
    }
  }
  return sectors;
}

SectorCost& SectorCost::operator+=(const SectorCost& other) {
  requests += other.requests;
  sectors += other.sectors;
  ideal += other.ideal;
  lines += other.lines;
  used_bytes += other.used_bytes;
  return *this;
}

SectorCost sector_cost(const WarpAccess& access) {
  const std::vector<Sector> sectors = sectors_of(access);
  SectorCost cost{.requests = access.active.any() ? 1 : 0, .sectors = std::ssize(sectors)};
  for (std::size_t i = 0; i < sectors.size(); ++i) {
    cost.used_bytes += static_cast<Count>(sectors[i].used.count());
    if (i == 0 || sectors[i].line() != sectors[i - 1].line()) ++cost.lines;
  }
  cost.ideal = ceil_div(cost.used_bytes, sector_bytes);
  return cost;
}

Count BankGroup::wavefronts() const {
  return std::ssize(*std::ranges::max_element(banks, {}, &std::vector<BankWord>::size));
}

std::vector<BankGroup> bank_groups(const WarpAccess& access) {
  std::vector<BankGroup> groups;
  const Count lanes = lanes_per_group(access);
  Count last_group = -1;
  for (Count lane = 0; lane < warp_size; ++lane) {
    if (!access.active[lane]) continue;
    if (std::exchange(last_group, lane / lanes) != lane / lanes) groups.emplace_back();
    const Count address = access.addresses.at(lane);
    for (Count word = address / bank_bytes; word * bank_bytes < address + access.width; ++word) {
      std::vector<BankWord>& bank = groups.back().banks.at(word % bank_count);
      auto wanted = std::ranges::find(bank, word, &BankWord::word);
      if (wanted == bank.end()) wanted = bank.insert(wanted, BankWord{word});
      wanted->lanes.push_back(lane);
    }
  }
  return groups;
}

Count wavefronts_of(const WarpAccess& access) {
  Count total = 0;
  for (const BankGroup& group : bank_groups(access)) total += group.wavefronts();
  return total;
}

}  // namespace gridlens
