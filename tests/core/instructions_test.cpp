#include <QScopeGuard>
#include <bit>
#include <cfenv>
#include <cstring>

#include <fmt/format.h>

#include "core/calculate/calculation.h"
#include "core/trace/trace.h"
#include "tests/support/instruction_forms.h"
#include "tests/support/suite.h"

namespace gridlens::test {
namespace {

class FormBytes final : public Contents {
 public:
  explicit FormBytes(std::string bytes) : bytes_(std::move(bytes)) {}

  void read(Count offset, std::span<std::byte> into) const override {
    std::memcpy(into.data(), &bytes_.at(offset), into.size());
  }

 private:
  std::string bytes_;
};

TraceBuffer form_buffer(const std::string& name, std::string bytes) {
  return {name,
          must(find_element_type("u64")),
          {std::ssize(bytes) / 8},
          std::make_shared<FormBytes>(std::move(bytes))};
}

/// The digest of what the tracer computes for a form, or else the fault that it finds.
std::string traced_digest(const std::string& form) {
  static std::map<std::vector<FormInput>, TraceBuffer> inputs;
  const FormKernel kernel = kernel_of_form(form);
  if (!inputs.contains(kernel.inputs))
    inputs.emplace(kernel.inputs, form_buffer("inputs", form_input_bytes(kernel.inputs)));
  std::string outputs(kernel.output_bytes, '\0');
  const std::string pointer(8, '\0');
  const TraceJob job{.module = std::make_shared<ptx::Module>(must(ptx::parse(kernel.ptx))),
                     .symbol = "form",
                     .grid = {form_cases / form_block, 1, 1},
                     .block = {form_block, 1, 1},
                     .buffers = {inputs.at(kernel.inputs), form_buffer("outputs", outputs)},
                     .arguments = {{pointer, {{.buffer = 0}}}, {pointer, {{.buffer = 1}}}}};
  const Trace traced = must(trace(job, {.blocks = TraceOptions::Blocks::All, .threads = 1}));
  if (!traced.faults.empty()) return "a fault: " + traced.faults.front().detail;
  traced.arrays.at(1).contents->read(0, std::as_writable_bytes(std::span(outputs)));
  return digest_of(outputs);
}

std::optional<calculate::Calculation> calculation_of(const std::string& instruction) {
  const ptx::Module module = must(
      ptx::parse(".version 8.8\n.target sm_90\n.address_size 64\n.entry k() {\n.reg .b32 r;\n" +
                 instruction + ";\n}"));
  return calculate::find_calculation(module.functions.at(0).body.at(0));
}

/// For an instruction with one result.
std::uint64_t result_of(const std::string& instruction, const std::vector<std::uint64_t>& values) {
  std::vector<calculate::Lanes> lanes(values.size() + 1);
  std::vector<const calculate::Lanes*> sources;
  for (std::size_t i = 0; i < values.size(); ++i) {
    lanes[i].fill(values[i]);
    sources.push_back(&lanes[i]);
  }
  calculate::Lanes* const result = &lanes.back();
  const calculate::Calculation calculation = must(calculation_of(instruction));
  calculation.run(calculation.mode, sources.data(), &result);
  return result->back();
}

std::uint64_t f32_bits(float value) { return std::bit_cast<std::uint32_t>(value); }

}  // namespace

class InstructionsTest : public QObject {
  Q_OBJECT

 private slots:
  static void every_form_gives_an_h100_s_bits() {
    const auto recorded = recorded_digests();
    const std::vector<std::string> forms = instruction_forms();
    QVERIFY(!forms.empty());
    QCOMPARE(forms.size(), recorded.size());
    std::string wrong;
    for (const std::string& form : forms) {
      const std::string digest = traced_digest(form);
      if (digest != recorded.at(form)) wrong += fmt::format("\n{} gives {}", form, digest);
    }
    QVERIFY2(wrong.empty(), wrong.c_str());
  }

  static void the_host_s_rounding_changes_nothing() {
    const auto recorded = recorded_digests();
    const auto restore = qScopeGuard([] { std::fesetround(FE_TONEAREST); });
    QCOMPARE(std::fesetround(FE_UPWARD), 0);
    for (const char* form :
         {"add.f32 %F, %f, %f", "mul.ftz.f32 %F, %f, %f", "fma.rn.f64 %D, %d, %d, %d",
          "cvt.rn.f32.s32 %F, %r", "ex2.approx.f32 %F, %f"}) {
      QCOMPARE(traced_digest(form), recorded.at(form));
    }
    QCOMPARE(std::fegetround(), FE_UPWARD);
  }

  static void what_is_not_understood_is_refused_data() {
    QTest::addColumn<QString>("instruction");
    for (const char* instruction :
         {"add.s32 r, r", "add.s32 r, r, r, r", "add.s32 {r, r}, r, r", "add.s32", "add r, r, r",
          "add.s32.s32 r, r, r", "add.sat.u32 r, r, r", "add.rn.rz.f32 r, r, r",
          "add.new.f32 r, r, r", "fma.f32 r, r, r, r", "fma.rn.oob.f16 r, r, r, r",
          "cvt.rs.f16x2.f32 r, r, r, r", "vadd.u32.u32.u32 r, r.b0, r",
          "vmad.u32.u32.u32 r, r, r, r",
          "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {r, r}, {r, r}, {r}, {r, r, r, r}",
          "mma.sp.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16 {r, r}, {r, r}, {r}, {r, r}"}) {
      QTest::newRow(instruction) << instruction;
    }
  }

  static void what_is_not_understood_is_refused() {
    QFETCH(const QString, instruction);
    QVERIFY(!calculation_of(instruction.toStdString()));
  }

  /// An H100 lacks these, so the values are worked out from the PTX manual.
  static void newer_instructions_follow_the_manual() {
    // e2m1 holds 0, 0.5, 1, 1.5, 2, 3, 4 and 6.
    const std::string to_e2m1 = "cvt.rn.satfinite.e2m1x2.f32 r, r, r";
    QCOMPARE(result_of(to_e2m1, {f32_bits(2.5F), f32_bits(-100)}), 0x4f);
    QCOMPARE(result_of(to_e2m1, {0x7fffffff, f32_bits(0.3F)}), 0x71);
    QCOMPARE(result_of("cvt.rn.f16x2.e2m1x2 r, r", {0x7b}), 0x4600be00);
    QCOMPARE(result_of("cvt.rn.satfinite.e3m2x2.f32 r, r, r", {f32_bits(28), f32_bits(-1)}),
             0x1f2c);
    QCOMPARE(result_of("cvt.rn.satfinite.e2m3x2.f32 r, r, r", {f32_bits(7.5F), f32_bits(0.125F)}),
             0x1f01);
    QCOMPARE(result_of("max.abs.f32 r, r, r, r", {f32_bits(1), f32_bits(2), f32_bits(-3)}),
             f32_bits(3));
    QCOMPARE(result_of("mul.f32x2 r, r, r",
                       {f32_bits(2) << 32 | f32_bits(3), f32_bits(5) << 32 | f32_bits(7)}),
             f32_bits(10) << 32 | f32_bits(21));
  }
};

ADD_SUITE(InstructionsTest);

}  // namespace gridlens::test

#include "instructions_test.moc"
