#include <cstring>

#include <fmt/format.h>

#include "core/machine/block.h"
#include "core/machine/decoder.h"

namespace gridlens::machine {
namespace {

using OperandKind = ptx::Operand::Kind;

constexpr std::size_t max_call_depth = 1024;

/// The lanes whose first source equals the first lane's. The others run the op again.
Word keep_agreeing_lanes(Step& step, Word significant) {
  const Word value = step.source(0)[first_lane(step.lanes)] & significant;
  Mask others = 0;
  for (const unsigned lane : LanesOf(step.lanes)) {
    if ((step.source(0)[lane] & significant) != value) others |= bit(lane);
  }
  if (others != 0) step.fork(others, step.path.pc - 1);
  step.lanes &= ~others;
  return value;
}

void jump_by_table(Step& step) {
  const Word index = keep_agreeing_lanes(step, all_lanes);
  if (index >= step.op->targets.size())
    step.block.abort(step, Fault::Kind::Trap, "a jump past the end of its table");
  step.path.pc = step.op->targets[index];
}

void copy_locals(const Step& step, const std::vector<LocalRange>& from, const Frame& from_frame,
                 const std::vector<LocalRange>& to, const Frame& to_frame) {
  for (const unsigned lane : LanesOf(step.lanes)) {
    std::byte* local = step.warp.locals[lane].data();
    for (std::size_t i = 0; i < std::min(from.size(), to.size()); ++i) {
      std::copy_n(local + from_frame.first_local + from[i].offset,
                  std::min(from[i].bytes, to[i].bytes),
                  local + to_frame.first_local + to[i].offset);
    }
  }
}

void call_function(Step& step) {
  const Program& program = step.block.program;
  const Word number = keep_agreeing_lanes(step, ~Word{0}) - first_function_address;
  if (number == 0 || number >= program.routines.size())
    step.block.abort(step, Fault::Kind::Trap, "a call through a pointer to no function");
  Path& path = step.path;
  if (path.callers.size() == max_call_depth) {
    step.block.abort(step, Fault::Kind::StepLimit,
                     fmt::format("with calls nested {} deep", grouped(max_call_depth)));
  }
  const Routine& callee = program.routines[number];
  const Frame caller = path.callers.emplace_back(path.frame);
  path.frame = {&callee, caller.first_register + caller.routine->registers,
                round_up(caller.local_end(), frame_alignment).saturated(), path.pc - 1};
  step.block.enter(step.warp, path);
  copy_locals(step, step.op->call->parameters, caller, callee.signature.parameters, path.frame);
  path.pc = callee.entry;
  step.reschedule = true;
}

void exit_thread(Step& step) {
  step.warp.live &= ~step.lanes;
  step.path.lanes = 0;
  step.reschedule = true;
  step.block.note_progress();
  step.block.barriers.exited(step);
}

void add_target(Decoder& decoder, const ptx::Operand& label) {
  require(label.kind == OperandKind::Label);
  decoder.op().targets.push_back(static_cast<Pc>(label.value));
}

void decode_branch(Decoder& decoder) {
  decoder.modifiers().ignore({"uni"});
  add_target(decoder, decoder.operand(0));
  decoder.op().execute = jump;
  decoder.op().ends_path = true;
}

void decode_table_branch(Decoder& decoder) {
  decoder.modifiers().ignore({"idx", "uni"});
  decoder.add_source(0);
  const auto table = decoder.function().jump_tables.find(decoder.operand(1).name);
  require(table != decoder.function().jump_tables.end());
  for (const ptx::Operand& label : table->second) add_target(decoder, label);
  Op& op = decoder.op();
  op.execute = jump_by_table;
  op.ends_path = op.parts_lanes = true;
}

std::vector<LocalRange> locals_listed(const Decoder& decoder, std::size_t& next) {
  std::vector<LocalRange> ranges;
  if (next == decoder.operand_count() || decoder.operand(next).kind != OperandKind::Vector)
    return ranges;
  for (const ptx::Operand& item : decoder.operand(next++).items) {
    const auto range = decoder.local(item.name);
    if (!range) throw Unsupported();
    ranges.push_back(*range);
  }
  return ranges;
}

void decode_call(Decoder& decoder) {
  decoder.modifiers().ignore({"uni"});
  std::size_t next = 0;
  Signature signature;
  signature.results = locals_listed(decoder, next);
  decoder.add_source(next++);
  signature.parameters = locals_listed(decoder, next);
  Op& op = decoder.op();
  op.call = std::make_shared<Signature>(std::move(signature));
  op.execute = call_function;
  op.parts_lanes = true;
}

void decode_return(Decoder& decoder) {
  decoder.modifiers().ignore({"uni"});
  Op& op = decoder.op();
  const bool exits = decoder.function().entry || decoder.instruction().opcode == "exit";
  op.execute = exits && !decoder.function().entry ? exit_thread : leave_function;
  op.ends_path = op.parts_lanes = true;
  op.counted = !exits || op.guarded;
}

void decode_trap(Decoder& decoder) {
  decoder.op().execute = [](Step& step) { step.block.abort(step, Fault::Kind::Trap, "a trap"); };
  decoder.op().ends_path = true;
}

/// Hints, and waits for what a trace has always finished.
void decode_nothing(Decoder& decoder) {
  decoder.modifiers().take_all();
  decoder.op().execute = [](Step&) {};
}

}  // namespace

void jump(Step& step) {
  if (step.lanes == step.path.lanes) {
    step.path.pc = step.op->targets[0];
  } else {
    step.fork(step.lanes, step.op->targets[0]);
  }
}

void leave_function(Step& step) {
  Path& path = step.path;
  if (path.callers.empty()) {
    exit_thread(step);
    return;
  }
  const Frame callee = std::exchange(path.frame, path.callers.back());
  path.callers.pop_back();
  copy_locals(step, callee.routine->signature.results, callee,
              step.block.program.ops[callee.call].call->results, path.frame);
  path.pc = callee.call + 1;
  step.reschedule = true;
}

void refuse_instruction(Step& step) {
  const ptx::Instruction* instruction = step.op->instruction;
  step.block.abort(step, Fault::Kind::Unsupported,
                   instruction != nullptr ? instruction->name()
                                          : "call " + step.path.frame.routine->function->name);
}

std::span<const Opcode> control_opcodes() {
  static constexpr auto opcodes = std::to_array<Opcode>({{"bra", decode_branch},
                                                         {"brx", decode_table_branch},
                                                         {"call", decode_call},
                                                         {"ret", decode_return},
                                                         {"exit", decode_return},
                                                         {"trap", decode_trap},
                                                         {"brkpt", decode_trap},
                                                         {"nanosleep", decode_nothing},
                                                         {"prefetch", decode_nothing},
                                                         {"prefetchu", decode_nothing},
                                                         {"applypriority", decode_nothing},
                                                         {"createpolicy", decode_nothing},
                                                         {"griddepcontrol", decode_nothing},
                                                         {"setmaxnreg", decode_nothing},
                                                         {"pmevent", decode_nothing}});
  return opcodes;
}

}  // namespace gridlens::machine
