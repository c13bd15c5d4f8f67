#include <fmt/format.h>

#include "core/findings/rules.h"
#include "core/hardware/catalogue.h"
#include "core/occupancy/headroom.h"
#include "tests/support/suite.h"

namespace gridlens::test {
namespace {

Occupancy occupancy_with(const std::string& gpu, const CsvRow& row, Settings settings = {}) {
  settings.insert(settings.end(), {{"gpu", gpu},
                                   {"block", row.at("threads")},
                                   {"registers", row.at("registers")},
                                   {"shared", row.at("shared_bytes")},
                                   {"opt-in", "true"}});
  return must(plan_with(settings)).occupancy;
}

std::string row_text(const CsvRow& row) {
  std::string text;
  for (const auto& [column, value] : row) text += fmt::format("{}={} ", column, value);
  return text;
}

}  // namespace

class OccupancyTest : public QObject {
  Q_OBJECT

 private slots:
  static void equals_the_driver_of_an_h100() {
    const auto rows = data_table("occupancy-h100.csv");
    QCOMPARE(rows.size(), 2401);
    for (const CsvRow& row : rows) {
      const Occupancy occupancy = occupancy_with(
          "h100", row,
          {{"barriers", row.at("barriers")}, {"carveout", row.at("carveout_percent")}});
      QVERIFY2(std::to_string(occupancy.blocks_per_sm) == row.at("blocks_per_sm"),
               row_text(row).c_str());
    }
  }

  static void equals_nvidia_s_calculators_with_their_limiters() {
    const auto rows = data_table("occupancy-calculator.csv");
    QCOMPARE(rows.size(), 3682);
    for (const CsvRow& row : rows) {
      const Occupancy occupancy = occupancy_with(row.at("cc"), row);
      std::vector<std::string_view> limiters;
      for (const Resource resource : occupancy.limiters())
        limiters.push_back(resource_key(resource));
      QVERIFY2(std::to_string(occupancy.blocks_per_sm) == row.at("blocks_per_sm"),
               row_text(row).c_str());
      QVERIFY2(fmt::format("{}", fmt::join(limiters, ";")) == row.at("limiters"),
               row_text(row).c_str());
    }
  }

  static void refuses_the_launches_that_an_h100_refuses() {
    const auto rows = data_table("launches-h100.csv");
    QCOMPARE(rows.size(), 27);
    for (const CsvRow& row : rows) {
      const auto triple = [&](const std::string& name) {
        return fmt::format("({}, {}, {})", row.at(name + "_x"), row.at(name + "_y"),
                           row.at(name + "_z"));
      };
      const Plan plan = must(plan_with({{"grid", triple("grid")},
                                        {"block", triple("block")},
                                        {"registers", row.at("registers")},
                                        {"shared", row.at("dynamic_shared")},
                                        {"opt-in", flag_text(row.at("opted_in") == "1")}}));
      QVERIFY2(has_error(plan.findings) == (row.at("error") != "cudaSuccess"),
               row_text(row).c_str());
      QCOMPARE(codes_of(plan.findings).contains("too_many_registers"),
               row.at("error") == "cudaErrorLaunchOutOfResources");
    }
  }

  static void waves_count_the_partial_last_one() {
    const Waves waves = must(must(plan_with({{"shape", "1080,1920"}, {"block", "32,8"}})).waves);
    QCOMPARE(waves.blocks_per_wave, 132 * 8);
    QCOMPARE(waves.count(), 8);
    QCOMPARE(waves.blocks_in_last(), 8100 - 7 * 1056);
  }

  static void the_offered_change_gains_a_block_and_no_smaller_one_does() {
    QVERIFY(rc::check([] {
      const Architecture& limits =
          known_architectures()[any_count(0, std::ssize(known_architectures()) - 1)];
      const Usage usage{
          any_count(1, 1024), any_count(8, 255), 0, any_count(0, 1) * any_count(0, 49152),
          any_count(1, 16),   any_count(0, 100)};
      const Count blocks = occupancy_of(limits, usage).blocks_per_sm;
      const auto better = gain_a_block(limits, usage);
      RC_ASSERT(better.has_value() == (blocks < limits.max_blocks_per_sm));
      if (!better) return;
      RC_ASSERT(occupancy_of(limits, *better).blocks_per_sm > blocks);
      for (const auto member :
           {&Usage::threads, &Usage::registers, &Usage::dynamic_shared, &Usage::barriers}) {
        Usage nearer = *better;
        if (nearer.*member == usage.*member) continue;
        ++(nearer.*member);
        RC_ASSERT(occupancy_of(limits, nearer).blocks_per_sm <= blocks);
      }
    }));
  }

  static void gpus_are_found_by_alias_name_family_or_capability() {
    const std::map<std::string, std::string> cases{{"h100", "h100-sxm"},
                                                   {"H100 PCIe", "h100-pcie"},
                                                   {"a10", "a10"},
                                                   {"A100", "a100-sxm-40"},
                                                   {"NVIDIA GeForce RTX 4090", "rtx4090"},
                                                   {"rtx 4070 ti", "rtx4070ti"},
                                                   {"sm_90a", "h100-sxm"},
                                                   {"7.5", "t4"},
                                                   {"sm_50", "sm_50"},
                                                   {"Tesla T4", "t4"}};
    for (const auto& [name, alias] : cases) QCOMPARE(must(find_gpu(name)).alias, alias);
    VERIFY_CONTAINS(message_of(find_gpu("rtx4900")), "rtx4090");
    VERIFY_CONTAINS(message_of(find_gpu("sm_91")), "sm_90");
    VERIFY_CONTAINS(message_of(find_gpu("Orin")), "jetson-agx-orin");
    QVERIFY(std::ranges::all_of(known_gpus(), plausible));
  }
};

ADD_SUITE(OccupancyTest);

}  // namespace gridlens::test

#include "occupancy_test.moc"
