#include <set>

#include "core/launch/grid.h"
#include "core/plan/target.h"
#include "core/plan/working.h"
#include "tests/support/launches.h"

namespace gridlens::test {
namespace {

bool inside(const Regions& regions, const Cell& cell) {
  return std::ranges::any_of(
      regions, [&](const Region& region) { return region.contains(cell.col, cell.row); });
}

Count least_volume(Count blocks, Dim3 limit) {
  Count least = max_count;
  for (Count i = 0; i < limit.volume(); ++i) {
    const Dim3 index = limit.index_of(i);
    const Count volume = (index.x + 1) * (index.y + 1) * (index.z + 1);
    if (volume >= blocks) least = std::min(least, volume);
  }
  return least;
}

}  // namespace

class MappingTest : public QObject {
  Q_OBJECT

 private slots:
  static void counts_spill_into_the_worked_grids() {
    const std::vector<std::tuple<Settings, Dim3, Count>> cases{
        {{{"shape", "1000"}}, {4, 1, 1}, 1024},
        {{{"shape", "1e8"}, {"max-grid", "65535"}}, {65535, 6, 1}, 100'661'760},
        {{{"shape", "10000"}, {"block", "32"}, {"max-grid", "10"}}, {10, 10, 4}, 12'800},
        {{{"shape", "2^40"}}, {2147483647, 3, 1}, 1'649'267'440'896},
        {{{"shape", "2^40"}, {"balanced", "true"}}, {1 << 30, 4, 1}, Count{1} << 40},
        {{{"shape", "1080,1920"}, {"block", "32,8"}}, {60, 135, 1}, 2'073'600},
        {{{"shape", "512,46"}, {"mapping", "row"}}, {64, 1, 1}, 16'384},
        {{{"shape", "1e9"}, {"mapping", "grid-stride"}}, {4224, 1, 1}, 1'081'344}};
    for (const auto& [settings, grid, threads] : cases) {
      const Plan plan = must(plan_with(settings));
      QCOMPARE(plan.grid.axes(), grid.axes());
      QCOMPARE(plan.total_threads, threads);
    }
    QCOMPARE(suggested_block(1024), 256);
    QCOMPARE(suggested_block(256), 128);
  }

  static void a_balanced_grid_wastes_least() {
    QVERIFY(rc::check([] {
      const Dim3 limit{any_count(1, 14), any_count(1, 9), any_count(1, 9)};
      const Count blocks = any_count(1, limit.volume());
      const Dim3 grid = balanced_grid(blocks, limit);
      RC_ASSERT(grid.fits(limit));
      RC_ASSERT(grid.volume() == least_volume(blocks, limit));
    }));
    const Count nearly_full = 270'000'000'000'007;
    QVERIFY(balanced_grid(nearly_full, {65535, 65535, 65535}).volume() - nearly_full < 65535);
    // 2^31 + 11 is prime, so one block must be spare.
    QCOMPARE(balanced_grid((Count{1} << 31) + 11, Architecture{}.max_grid).volume(),
             (Count{1} << 31) + 12);
  }

  static void a_computed_tiled_grid_is_always_legal() {
    for (const char* shape :
         {"10000000 x 8", "100000 x 4 x 4", "1e6 x 1e6", "2 x 2^40", "2^20 x 2^20 x 64"}) {
      const Plan plan = must(plan_with({{"shape", shape}, {"block", "32, 8"}}));
      QVERIFY2(plan.grid.fits(plan.gpu.architecture.max_grid), shape);
      QCOMPARE(plan.mapping->covered_elements(), plan.tensor()->elements());
    }
  }

  static void every_element_goes_to_exactly_one_thread() {
    QVERIFY(rc::check([] {
      const Plan plan = must(plan_with(any_small_launch(false)));
      std::vector<int> takers(plan.tensor()->elements());
      for_each_slot(*plan.mapping, [&](const Slot& slot) {
        if (const auto element = plan.mapping->element_of(slot)) ++takers.at(*element);
      });
      RC_ASSERT(std::ranges::count(takers, 1) == std::ssize(takers));
    }));
  }

  static void the_two_functions_are_inverses_and_the_totals_add_up() {
    QVERIFY(rc::check([] {
      const Plan plan = must(plan_with(any_small_launch(true)));
      const Mapping& mapping = *plan.mapping;
      std::set<std::pair<Count, Count>> busy;
      Count covered = 0;
      Count strays = 0;
      for_each_slot(mapping, [&](const Slot& slot) {
        strays += mapping.slot_at(mapping.cell_of(slot)) == slot ? 0 : 1;
        if (!mapping.element_of(slot)) return;
        busy.emplace(slot.block, slot.thread);
        ++covered;
      });
      for (Count element = 0; element < mapping.elements(); ++element) {
        const auto owner = mapping.owner_of(element);
        strays += !owner || (plan.holds(*owner) && mapping.element_of(*owner) == element) ? 0 : 1;
      }
      RC_ASSERT(strays == 0);
      RC_ASSERT(mapping.busy_threads() == std::ssize(busy));
      RC_ASSERT(mapping.covered_elements() == covered);
    }));
  }

  static void the_inverse_holds_at_a_trillion_elements() {
    QVERIFY(rc::check([] {
      const Plan plan = must(plan_with({{"shape", "1000003 x 1000033"},
                                        {"mapping", mapping_names().at(any_count(0, 3))},
                                        {"block", "32, 4"},
                                        {"items", std::to_string(any_count(1, 3))}}));
      const Count element =
          plan.tensor()->elements() - 1 - any_count(0, Count{1} << any_count(0, 39));
      const Slot owner = must(plan.mapping->owner_of(element));
      RC_ASSERT(plan.holds(owner));
      RC_ASSERT(index_steps(plan, owner).back().value == element);
    }));
  }

  static void the_shown_arithmetic_reaches_the_element_s_offset() {
    QVERIFY(rc::check([] {
      const Plan plan = must(plan_with(any_small_launch(true)));
      const Mapping& mapping = *plan.mapping;
      for (int tries = 0; tries < 12; ++tries) {
        const Slot slot{any_count(0, mapping.blocks() - 1), any_count(0, plan.usage.threads - 1),
                        any_count(0, mapping.passes() - 1), any_count(0, mapping.items() - 1)};
        const auto element = mapping.element_of(slot);
        RC_ASSERT(failed_guard(plan, slot).empty() == element.has_value());
        if (element)
          RC_ASSERT(index_steps(plan, slot).back().value ==
                    plan.tensor()->offset_of(unravel(*element, plan.tensor()->lengths())));
      }
    }));
  }

  static void the_patches_of_a_sheet_hold_the_blocks_that_they_name() {
    QVERIFY(rc::check([] {
      const Plan plan = must(plan_with(any_small_launch(true)));
      const Mapping& mapping = *plan.mapping;
      const Count plane = any_count(0, mapping.sheets() - 1);
      const Count group = any_count(1, 3);
      const Region window{any_count(0, 9), any_count(0, 3), any_count(10, 200), any_count(4, 60)};
      for (const Region& reached : mapping.reach(plane)) {
        const Region region = intersection(reached, window);
        Count cells = 0;
        for (const Patch& patch : patches_of(mapping.by_blocks(plane, group), region)) {
          cells += patch.cells.width() * patch.cells.height();
          for (const Cell& corner : {Cell{plane, patch.cells.top, patch.cells.left},
                                     Cell{plane, patch.cells.bottom - 1, patch.cells.right - 1}}) {
            RC_ASSERT(must(mapping.slot_at(corner)).block / group == patch.part);
            RC_ASSERT(inside(mapping.body(plane), corner) ==
                      mapping.element_at(corner).has_value());
          }
        }
        RC_ASSERT(cells == (region.empty() ? 0 : region.width() * region.height()));
      }
    }));
  }

  static void go_to_reads_elements_and_threads() {
    const Plan plan = must(plan_with({{"shape", "1003 x 1500"}, {"block", "32, 8"}}));
    const Slot slot{124 * 47 + 46, 2 * 32 + 13};
    for (const char* text : {"994, 1485", "[994, 1485]", "1492485", "block 46,124 thread 13,2",
                             "by thread (13,2,0) in block (46,124,0)", "thread 1503821"}) {
      QVERIFY2(must(find_target(plan, text)).slot == slot, text);
    }
    VERIFY_CONTAINS(message_of(find_target(plan, "1003, 0")), "[1002, 1499]");
    VERIFY_CONTAINS(message_of(find_target(plan, "block 47, 0")), "(46, 125)");
    QVERIFY(!plan.mapping->element_of(must(must(find_target(plan, "idle")).slot)));
  }

  static void a_smaller_last_work_group_has_only_its_own_work_items() {
    const Settings range{{"global", "1000"}, {"local", "256"}, {"non-uniform", "true"}};
    const auto plan_for = [&](const char* shape) {
      return must(plan_with({range[0], range[1], range[2], {"shape", shape}}));
    };
    QCOMPARE(must(plan_for("1000").idle_threads()), 0);
    QVERIFY(!codes_of(plan_for("1000").findings).contains("needs_guard"));
    VERIFY_CONTAINS(plan_for("1010").findings.at(0).message.c_str(),
                    "10 of 1,010 elements untouched, from [1000] on");

    QVERIFY(rc::check([] {
      const bool tiled = any_count(0, 1) == 0;
      const auto extent = [&](Count most) {
        return tiled ? Dim3{any_count(1, most), any_count(1, 5), any_count(1, 3)}
                     : Dim3{any_count(1, 4 * most)};
      };
      const Dim3 global = extent(30);
      const Dim3 local = extent(8);
      const Plan plan = must(plan_with(
          {{"shape", joined(Axes{any_count(1, 3), any_count(1, 6), any_count(1, 30)}, " x ")},
           {"mapping", tiled ? "tiled" : "flat"},
           {"global", joined(global.axes(), " x ")},
           {"local", joined(local.axes(), " x ")},
           {"non-uniform", "true"},
           {"items", std::to_string(any_count(1, 3))},
           {"wide", flag_text(any_count(0, 1) == 0)},
           {"blocked", flag_text(any_count(0, 1) == 0)}}));
      const Mapping& mapping = *plan.mapping;
      Count covered = 0;
      Count busy = 0;
      for_each_slot(mapping, [&](const Slot& slot) {
        const Dim3 group = plan.grid.index_of(slot.block);
        const Dim3 item = local.index_of(slot.thread);
        const bool exists = global.holds(
            {group.x * local.x + item.x, group.y * local.y + item.y, group.z * local.z + item.z});
        const Cell cell = mapping.cell_of(slot);
        RC_ASSERT(mapping.slot_at(cell).has_value() == exists);
        RC_ASSERT(inside(mapping.reach(cell.plane), cell) == exists);
        covered += exists && mapping.element_of(slot) ? 1 : 0;
        busy += exists && mapping.element_of(slot) && slot.item == 0 ? 1 : 0;
      });
      RC_ASSERT(mapping.covered_elements() == covered);
      RC_ASSERT(plan.idle_threads() == global.volume() - busy);
    }));
  }
};

ADD_SUITE(MappingTest);

}  // namespace gridlens::test

#include "mapping_test.moc"
