#include <set>

#include "core/memory/address_line.h"
#include "core/plan/accesses.h"
#include "core/plan/shared_memory.h"
#include "tests/support/launches.h"

namespace gridlens::test {
namespace {

SectorCost first_cost(const Settings& settings) {
  const Plan plan = must(plan_with(settings));
  return sector_cost(must(warp_access(plan, plan.buffers.back(), {})));
}

SharedTile tile_with(const Settings& settings) { return must(plan_with(settings)).shared_tile; }

}  // namespace

class MemoryTest : public QObject {
  Q_OBJECT

 private slots:
  static void sectors_and_wavefronts_equal_an_h100_s() {
    const auto rows = data_table("warp-accesses-h100.csv");
    QCOMPARE(rows.size(), 395);
    for (const CsvRow& row : rows) {
      WarpAccess access{.width = std::stoll(row.at("width"))};
      const std::vector<std::string> offsets = split(row.at("lane_byte_offsets"), ' ');
      for (Count lane = 0; lane < warp_size; ++lane) {
        if (offsets.at(lane) != "-") access.set(lane, std::stoll(offsets[lane]));
      }
      for (const std::string kind : {"load", "store"}) {
        access.store = kind == "store";
        QVERIFY2(sector_cost(access).sectors == std::stoll(row.at("global_" + kind + "_sectors")),
                 row.at("lane_byte_offsets").c_str());
        QVERIFY2(wavefronts_of(access) == std::stoll(row.at("shared_" + kind + "_wavefronts")),
                 row.at("lane_byte_offsets").c_str());
      }
    }
  }

  static void a_mapping_s_warp_costs_what_its_addresses_do() {
    QCOMPARE(first_cost({{"shape", "4096"}}).sectors, 4);
    QCOMPARE(first_cost({{"shape", "4096"}, {"offset", "1"}}).sectors, 5);
    QCOMPARE(first_cost({{"shape", "4096"}, {"offset", "1"}}).lines, 2);
    QCOMPARE(first_cost({{"shape", "4096"}, {"strides", "2"}}).sectors, 8);
    QCOMPARE(first_cost({{"shape", "4096"}, {"strides", "0"}}).used_bytes, 4);
    QCOMPARE(first_cost({{"shape", "4096"}, {"strides", "-1"}}).sectors, 5);
    QCOMPARE(first_cost({{"shape", "4096"}, {"vector", "4"}}).sectors, 16);
    QCOMPARE(first_cost({{"shape", "4096"}, {"items", "4"}, {"blocked", "true"}}).sectors, 16);
    QCOMPARE(first_cost({{"shape", "10"}, {"vector", "4"}}).used_bytes, 32);
  }

  static void a_naive_transpose_costs_what_nsight_compute_counted() {
    const Plan plan =
        must(plan_with({{"shape", "70, 50"}, {"block", "32, 8"}, {"kernel", "transpose"}}));
    std::array<SectorCost, 2> costs;
    for_each_slot(*plan.mapping, [&](const Slot& slot) {
      for (std::size_t i = 0; i < costs.size() && slot.lane() == 0; ++i)
        costs.at(i) += sector_cost(must(warp_access(plan, plan.buffers[i], slot)));
    });
    QCOMPARE((std::array{costs[0].requests, costs[0].sectors, costs[1].requests, costs[1].sectors}),
             (std::array<Count, 4>{140, 542, 140, 3500}));
  }

  static void the_address_line_agrees_with_brute_force() {
    QVERIFY(rc::check([] {
      const Tensor tensor =
          must(Tensor::make({any_count(1, 4), any_count(1, 4), any_count(1, 5)},
                            {any_count(-60, 60), any_count(-15, 15), any_count(-2, 2)}));
      std::multiset<Count> offsets;
      for (Count element = 0; element < tensor.elements(); ++element)
        offsets.insert(tensor.offset_of(unravel(element, tensor.lengths())));
      const Axes index = unravel(any_count(0, tensor.elements() - 1), tensor.lengths());
      RC_ASSERT(twin_of(tensor, index).has_value() == (offsets.count(tensor.offset_of(index)) > 1));
      if (const auto wasted = wasted_elements(tensor))
        RC_ASSERT(*wasted == tensor.span() - std::ssize(std::set(offsets.begin(), offsets.end())));
      Count next = tensor.lowest_offset();
      for (const AddressRun& run : address_runs(tensor, next, tensor.highest_offset() + 1, 1000)) {
        RC_ASSERT(std::exchange(next, run.end) == run.first);
        for (Count offset = run.first; offset < run.end; offset += run.step)
          RC_ASSERT(offsets.contains(offset) == run.index.has_value());
      }
      RC_ASSERT(next == tensor.highest_offset() + 1);
    }));
  }

  static void banks_conflict_as_the_textbooks_say() {
    QCOMPARE(tile_with({{"bank-index", "column"}}).wavefronts(), 32);
    QCOMPARE(tile_with({{"bank-index", "row"}}).wavefronts(), 1);
    QCOMPARE(tile_with({{"padding", "1"}}).wavefronts(), 1);
    QCOMPARE(tile_with({{"swizzle", "5, 0, 5"}}).wavefronts(), 1);
    QCOMPARE(tile_with({{"bank-index", "lane * 2"}}).wavefronts(), 2);
    QCOMPARE(tile_with({{"bank-index", "7"}}).wavefronts(), 1);
    QCOMPARE(tile_with({{"bank-index", "lane, lane ^ 5"}}).wavefronts(), 1);
    QCOMPARE(tile_with({{"bank-index", "tile[threadIdx.x][threadIdx.y]"},
                        {"block", "16, 16"},
                        {"shared-tile", "16 x 16"}})
                 .wavefronts(),
             8);
    QCOMPARE(must(least_padding(tile_with({}))), 1);
    QCOMPARE(must(swizzle_fix(tile_with({}))).label, "Swizzle by 5, 0, 5");
    VERIFY_CONTAINS(message_of(plan_with({{"bank-index", "lane, 40"}})),
                    "Lane 0 goes to row 0, column 40");
    VERIFY_CONTAINS(message_of(plan_with({{"swizzle", "5, 0, 5"}, {"shared-tile", "3 x 5"}})),
                    "do not divide");
  }

  static void found_padding_is_the_least_and_a_found_swizzle_is_a_permutation() {
    QVERIFY(rc::check([] {
      const std::array types{"u8", "f16", "f32", "f64", "float4"};
      SharedTile tile = tile_with(
          {{"dtype", types.at(any_count(0, 4))},
           {"shared-tile", joined(Axes{32 << any_count(0, 1), 8 << any_count(0, 4)}, "x")},
           {"bank-store", flag_text(any_count(0, 1) == 0)}});
      const Count least = must(least_padding(tile));
      for (tile.padding = 0; tile.padding <= least; ++tile.padding)
        RC_ASSERT(tile.conflicts() == (tile.padding < least));
      tile.padding = 0;
      tile.swizzle = must(simplest_swizzle(tile));
      RC_ASSERT(!tile.conflicts());
      std::vector<int> takers(tile.tile.area());
      for (Count offset = 0; offset < tile.tile.area(); ++offset) ++takers.at(tile.swizzle(offset));
      RC_ASSERT(std::ranges::count(takers, 1) == tile.tile.area());
    }));
  }
};

ADD_SUITE(MemoryTest);

}  // namespace gridlens::test

#include "memory_test.moc"
