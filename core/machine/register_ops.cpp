#include "core/machine/block.h"
#include "core/machine/decoder.h"

namespace gridlens::machine {
namespace {

constexpr std::size_t max_results = 32;
constexpr std::size_t max_sources = 64;

void run_calculation(Step& step) {
  const Op& op = *step.op;
  // Filling these first would cost more than most calculations do.
  std::array<const Lanes*, max_sources> sources;
  std::array<Lanes*, max_results> results;
  std::array<Lanes, max_results> spare;
  const bool whole = step.lanes == step.warp.live;
  for (std::size_t i = 0; i < op.sources.size(); ++i) sources[i] = &step.source(i);
  for (std::size_t i = 0; i < op.results.size(); ++i)
    results[i] = whole ? &step.result(i) : &spare[i];
  op.calculation.run(op.calculation.mode, sources.data(), results.data());
  for (std::size_t i = 0; i < op.results.size() && !whole; ++i)
    blend(step.result(i), spare[i], step.lanes);
}

void decode_move(Decoder& decoder) {
  const bool whole_vectors = decoder.modifiers().take_one({"b128", "v2", "v4"}).has_value();
  if (!whole_vectors) {
    decode_calculation(decoder);
    return;
  }
  decoder.modifiers().take_all();
  require(decoder.add_results(0) == decoder.add_sources(1));
  decoder.op().execute = copy_registers;
  decoder.op().role = Op::Role::Computes;
}

void convert_to_generic(Step& step) {
  step.set_each(
      0, [&](unsigned lane) { return (step.source(0)[lane] & window_mask) + step.op->mode; });
}

void decode_address_conversion(Decoder& decoder) {
  Op& op = decoder.op();
  const bool to_space = decoder.modifiers().take("to");
  const Word window = window_of(decoder.resolved(decoder.modifiers().take_space()));
  decoder.modifiers().need_one({"u64"});
  require(decoder.add_results(0) == 1);
  decoder.add_source(1);
  op.mode = to_space ? -window : window;
  op.execute = to_space || window == 0 ? add_mode : convert_to_generic;
  op.role = Op::Role::Computes;
}

void decode_space_test(Decoder& decoder) {
  decoder.op().mode = static_cast<Word>(decoder.resolved(decoder.modifiers().take_space()));
  require(decoder.add_results(0) == 1);
  decoder.add_source(1);
  decoder.op().execute = [](Step& step) {
    step.set_each(0, [&](unsigned lane) {
      return static_cast<Word>(space_at(step.source(0)[lane])) == step.op->mode ? 1 : 0;
    });
  };
}

}  // namespace

void copy_registers(Step& step) {
  for (std::size_t i = 0; i < step.op->results.size(); ++i) {
    if (step.lanes == step.warp.live) {
      step.result(i) = step.source(i);
    } else {
      blend(step.result(i), step.source(i), step.lanes);
    }
  }
}

void add_mode(Step& step) {
  step.set_each(0, [&](unsigned lane) { return step.source(0)[lane] + step.op->mode; });
}

void negate_predicate(Step& step) {
  step.set_each(0, [&](unsigned lane) { return ~step.source(0)[lane] & 1; });
}

void decode_calculation(Decoder& decoder) {
  const auto calculation = calculate::find_calculation(decoder.instruction());
  if (!calculation) throw Unsupported();
  Op& op = decoder.op();
  decoder.modifiers().take_all();
  decoder.add_results(0);
  for (std::size_t i = 1; i < decoder.operand_count(); ++i) decoder.add_sources(i);
  if (calculation->reads_carry) op.sources.push_back(carry_flag);
  if (calculation->writes_carry) op.results.push_back(carry_flag);
  require(op.sources.size() <= max_sources && op.results.size() <= max_results);
  op.calculation = *calculation;
  op.role = decoder.instruction().opcode == "selp" ? Op::Role::Selects : Op::Role::Computes;
  op.execute = run_calculation;
  if (calculation->collective) decoder.need_whole_warp(run_calculation);
}

std::span<const Opcode> register_opcodes() {
  static constexpr auto opcodes = std::to_array<Opcode>(
      {{"mov", decode_move}, {"cvta", decode_address_conversion}, {"isspacep", decode_space_test}});
  return opcodes;
}

}  // namespace gridlens::machine
