#include "core/machine/program.h"

#include <utility>

#include <fmt/format.h>

#include "core/machine/decoder.h"
#include "core/machine/flow_order.h"
#include "core/machine/idioms.h"
#include "core/machine/wide_accesses.h"

namespace gridlens::machine {
namespace {

constexpr std::size_t max_ops = std::size_t{1} << pc_bits;

using BasicBlock = std::vector<Op>;

/// Finds the user's line for each instruction.
class LineFinder {
 public:
  explicit LineFinder(const TraceJob& job) : from_source_(!job.files.empty()) {
    for (const auto& [number, path] : job.module->files) {
      const auto found = std::ranges::find(job.files, path);
      if (found != job.files.end()) files_[number] = static_cast<int>(found - job.files.begin());
    }
  }

  /// The innermost line of the main file, else that of a header; none if the code is a library's.
  [[nodiscard]] std::optional<SourceLine> line_of(const ptx::Instruction& instruction) const {
    if (!from_source_) return SourceLine{0, instruction.line};
    std::optional<SourceLine> in_header;
    for (const ptx::Location& location : instruction.locations) {
      const auto file = files_.find(location.file);
      if (file == files_.end() || location.line == 0) continue;
      if (file->second == 0) return SourceLine{0, location.line};
      if (!in_header) in_header = {file->second, location.line};
    }
    return in_header;
  }

 private:
  bool from_source_;
  std::map<int, int> files_;
};

Op hidden_op(void (*execute)(Step&), std::vector<Pc> targets, const Op& near) {
  return {.execute = execute,
          .parts_lanes = targets.empty(),
          .ends_path = true,
          .counted = false,
          .targets = std::move(targets),
          .instruction = near.instruction,
          .source = near.source};
}

/// Each block ends with an op that says where to go on. Targets are numbers of blocks.
std::vector<BasicBlock> basic_blocks(const ptx::Function& function, Decoder& decoder,
                                     const LineFinder& lines) {
  std::vector<BasicBlock> decoded;
  std::map<Pc, Pc> block_at{{0, 0}, {static_cast<Pc>(function.body.size()), 0}};
  SourceLine line;
  for (const ptx::Instruction& instruction : function.body) {
    line = lines.line_of(instruction).value_or(line);
    for (Op& op : decoded.emplace_back(decoder.decode(instruction))) op.source = line;
    for (const Pc target : decoded.back().back().targets) block_at[target];
    if (decoded.back().back().ends_path) block_at[static_cast<Pc>(decoded.size())];
  }
  Pc number = 0;
  for (auto& [start, block] : block_at) block = number++;

  std::vector<BasicBlock> blocks;
  for (Pc i = 0; i < decoded.size(); ++i) {
    if (block_at.contains(i)) blocks.emplace_back();
    BasicBlock& block = blocks.back();
    std::ranges::move(decoded[i], std::back_inserter(block));
    for (Pc& target : block.back().targets) target = block_at[target];
    if (block_at.contains(i + 1) && block.back().may_go_on())
      block.push_back(hidden_op(jump, {block_at[i + 1]}, block.back()));
  }
  blocks.push_back({hidden_op(leave_function, {}, {.source = line})});
  return blocks;
}

/// A thread that jumps to the kernel's `ret` ends there and then, as on the GPU. Where it ended
/// then shows whether it left early or went round a barrier.
void exit_in_place(std::vector<BasicBlock>& blocks) {
  const auto only_leaves = [&](Pc block) {
    return blocks[block].size() == 1 && blocks[block][0].execute == leave_function;
  };
  for (BasicBlock& block : blocks) {
    for (Op& op : block) {
      if (op.execute != jump || !only_leaves(op.targets[0])) continue;
      op.execute = leave_function;
      op.parts_lanes = true;
      op.targets.clear();
    }
  }
}

FlowGraph graph_of(const std::vector<BasicBlock>& blocks) {
  FlowGraph graph;
  for (const BasicBlock& block : blocks) {
    auto& successors = graph.emplace_back();
    for (const Op& op : block)
      successors.insert(successors.end(), op.targets.begin(), op.targets.end());
  }
  return graph;
}

void append_in_flow_order(std::vector<BasicBlock> blocks, std::vector<Op>& ops) {
  const std::vector<FlowPlace> order = flow_order(graph_of(blocks));
  std::vector<std::optional<Pc>> starts(blocks.size());
  std::vector<std::optional<Pc>> latches(blocks.size());
  const auto first = static_cast<Pc>(ops.size());
  for (const auto [block, latch] : order) {
    const bool falls_here = !latch && ops.size() > first && !ops.back().counted &&
                            ops.back().targets == std::vector{static_cast<Pc>(block)} &&
                            !starts[block];
    if (falls_here) ops.pop_back();
    (latch ? latches : starts)[block] = static_cast<Pc>(ops.size());
    if (latch) {
      ops.push_back(hidden_op(jump, {static_cast<Pc>(block)}, ops.back()));
    } else {
      std::ranges::move(blocks[block], std::back_inserter(ops));
    }
  }
  for (Pc pc = first; pc < ops.size(); ++pc) {
    for (Pc& target : ops[pc].targets) {
      const Pc start = starts[target].value_or(0);
      const Pc latch = latches[target].value_or(0);
      target = start <= pc && pc < latch ? latch : start;
    }
  }
}

std::vector<BasicBlock> supplied_body(const ptx::Function& function, Symbols& symbols) {
  const Op call = system_call(function, symbols).value_or(Op{.execute = refuse_instruction});
  return {{call, hidden_op(leave_function, {}, call)}};
}

}  // namespace

Result<Program> decode(const TraceJob& job) try {
  Program program;
  Symbols symbols(job, program);
  const LineFinder lines(job);
  // Decoding one function names others, which join the list.
  for (std::size_t index = 0; index < program.routines.size(); ++index) {
    const auto owner = program.routines[index].function;
    const ptx::Function& function = *owner;
    Decoder decoder(program, symbols, owner);
    std::vector<BasicBlock> blocks = function.defined ? basic_blocks(function, decoder, lines)
                                                      : supplied_body(function, symbols);
    if (function.entry) exit_in_place(blocks);
    mark_idioms(blocks);
    widen_shared_accesses(blocks, program);
    program.routines[index] = decoder.routine();
    program.routines[index].entry = static_cast<Pc>(program.ops.size());
    append_in_flow_order(std::move(blocks), program.ops);
    if (program.ops.size() >= max_ops) {
      return bad_input(fmt::format("The kernel has more than {} instructions, the tracer's limit.",
                                   grouped(max_ops)));
    }
  }
  return program;
} catch (const Refusal& refusal) {
  return bad_input(refusal.what());
}

}  // namespace gridlens::machine
