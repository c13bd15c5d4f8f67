#include "core/memory/access.h"

#include <algorithm>
#include <bit>
#include <span>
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

/// Whether a whole warp asks each bank for at most one word, as most do.
bool free_of_conflicts(const WarpAccess& access) {
  if (access.width != bank_bytes || !access.active.all()) return false;
  const auto bank_of = [](std::uint64_t address) { return address / bank_bytes % bank_count; };
  std::array<Count, bank_count> wanted;  // Each bank that is read below is set first.
  for (const Count address : access.addresses) wanted[bank_of(address)] = address;
  Count differences = 0;
  for (const Count address : access.addresses)
    differences |= (wanted[bank_of(address)] ^ address) | (address & (bank_bytes - 1));
  return differences == 0;
}

/// What `bank_groups` would give for these lanes, without building it.
Count group_wavefronts(const WarpAccess& access, Count first_lane, Count end_lane) {
  std::array<std::uint8_t, bank_count> counts{};
  std::array<std::array<std::uint64_t, warp_size>, bank_count>
      words;  // Set as far as `counts` says.
  std::uint8_t most = 0;
  for (Count lane = first_lane; lane < end_lane; ++lane) {
    if (!access.active[lane]) continue;
    const auto address = static_cast<std::uint64_t>(access.addresses[lane]);
    for (auto word = address / bank_bytes; word * bank_bytes < address + access.width; ++word) {
      auto& wanted = words[word % bank_count];
      std::uint8_t& count = counts[word % bank_count];
      std::uint8_t place = 0;
      while (place < count && wanted[place] != word) ++place;
      if (place < count) continue;
      wanted[count++] = word;
      most = std::max(most, count);
    }
  }
  return most;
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
  std::array<Count, warp_size> all{};
  std::size_t count = 0;
  for (std::size_t lane = 0; lane < warp_size; ++lane) {
    all[count] = access.addresses[lane];
    count += access.active[lane] ? 1 : 0;
  }
  const auto starts = std::span(all).first(count);
  if (!std::ranges::is_sorted(starts)) std::ranges::sort(starts);

  // Each lane adds the bytes, sectors and lines that lie beyond the last byte so far.
  constexpr int sector_bits = std::countr_zero(std::uint64_t{sector_bytes});
  constexpr int line_bits = std::countr_zero(std::uint64_t{line_bytes});
  SectorCost cost{.requests = count > 0 ? 1 : 0};
  Count covered = std::numeric_limits<Count>::min();
  for (const Count start : starts) {
    const Count last = start + (access.width - 1);
    const auto added = [&](int bits) {
      return (last >> bits) - std::max((start >> bits) - 1, covered >> bits);
    };
    cost.used_bytes += added(0);
    cost.sectors += added(sector_bits);
    cost.lines += added(line_bits);
    covered = last;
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
    for (Count word = floor_div(address, bank_bytes); word * bank_bytes < address + access.width;
         ++word) {
      std::vector<BankWord>& bank = groups.back().banks.at(word & (bank_count - 1));
      auto wanted = std::ranges::find(bank, word, &BankWord::word);
      if (wanted == bank.end()) wanted = bank.insert(wanted, BankWord{word});
      wanted->lanes.push_back(lane);
    }
  }
  return groups;
}

BankCost bank_cost(const WarpAccess& access) {
  if (free_of_conflicts(access)) return {1, 1};
  BankCost cost;
  const Count lanes = lanes_per_group(access);
  for (Count first = 0; first < warp_size; first += lanes) {
    const Count wavefronts = group_wavefronts(access, first, std::min(first + lanes, warp_size));
    cost.wavefronts += wavefronts;
    cost.ideal += wavefronts > 0 ? 1 : 0;
  }
  return cost;
}

Count wavefronts_of(const WarpAccess& access) { return bank_cost(access).wavefronts; }

}  // namespace gridlens
