#include <cstring>

#include "core/machine/block.h"
#include "core/machine/decoder.h"
#include "core/machine/taint.h"
#include "core/machine/transfer.h"

// The loads and stores that spread a matrix over a warp for the tensor cores.

namespace gridlens::machine {
namespace {

constexpr unsigned tile_side = 8;
constexpr Count tile_row_bytes = 16;

MemoryUse matrix_use(bool loads, unsigned item_bytes) {
  return loads ? MemoryUse{Action::Read, Flow::GlobalLoad, Flow::SharedLoad, item_bytes}
               : MemoryUse{Action::Write, Flow::GlobalStore, Flow::SharedStore, item_bytes};
}

void report_unwritten(const Step& step, const Transfer& transfer) {
  if (!transfer.tainted) return;
  for (const Lanes& taints : transfer.taints) report_taints(step, taints, transfer.lanes);
}

/// Eight lanes give the rows of each 8 x 8 tile, and each lane holds two neighbours of a row or, if
/// the mode says so, of a column.
void move_tiles(Step& step) {
  const Op& op = *step.op;
  const bool loads = op.memory.action == Action::Read;
  const std::size_t tiles = loads ? op.results.size() : op.sources.size();
  Transfer transfer(step, 0, op.memory.action, tile_row_bytes);
  transfer.lanes &= all_lanes >> (lane_count - tile_side * tiles);
  transfer.bytes = {};
  if (loads) perform(step, transfer);
  for (std::size_t tile = 0; tile < tiles; ++tile) {
    for (const unsigned lane : LanesOf(step.lanes)) {
      auto halves =
          std::bit_cast<std::array<std::uint16_t, 4>>(loads ? 0 : step.source(tile)[lane]);
      for (unsigned half = 0; half < 2; ++half) {
        std::array<std::size_t, 2> at{lane / 4, lane % 4 * 2 + half};
        if (op.mode != 0) std::swap(at[0], at[1]);
        void* stored = &transfer.bytes[tile * tile_side + at[0]][2 * at[1]];
        std::memcpy(loads ? &halves[half] : stored, loads ? stored : &halves[half], 2);
      }
      if (loads) step.result(tile)[lane] = std::bit_cast<Word>(halves);
    }
  }
  if (!loads) perform(step, transfer);
  report_unwritten(step, transfer);
}

void decode_tile_move(Decoder& decoder) {
  Modifiers& modifiers = decoder.modifiers();
  Op& op = decoder.op();
  const bool loads = decoder.instruction().opcode == "ldmatrix";
  for (const std::string_view word : {"sync", "aligned", "m8n8", "b16"}) modifiers.need_one({word});
  op.mode = modifiers.take("trans") ? 1 : 0;
  const std::size_t tiles = 1U << modifiers.need_one({"x1", "x2", "x4"});
  require((loads ? decoder.add_results(0) : decoder.add_sources(1)) == tiles);
  decoder.add_place(loads ? 1 : 0, modifiers.take_space());
  op.memory = matrix_use(loads, 2);
  decoder.need_whole_warp(move_tiles);
}

/// The last source is the stride.
void move_fragment(Step& step) {
  const Op& op = *step.op;
  const calculate::FragmentLayout& layout = *op.fragment;
  const bool loads = op.memory.action == Action::Read;
  const Count stride = Count{step.uniform(op.sources.size() - 1)} * layout.element_bits / 8;
  std::vector<Lanes> registers(layout.registers);
  for (std::size_t i = 0; i < registers.size() && !loads; ++i) registers[i] = step.source(i);
  const auto held = [&](unsigned lane, int byte) -> std::byte& {
    Word& word = registers.at(byte / layout.register_bytes)[lane];
    return std::as_writable_bytes(std::span(&word, 1))[byte % layout.register_bytes];
  };
  const auto transpose = [&] {
    std::ranges::transform(registers, registers.begin(), calculate::transposed_tile);
  };
  if (layout.transposed && !loads) transpose();
  for (const calculate::FragmentPiece& piece : layout.pieces) {
    Transfer transfer(step, 0, op.memory.action, piece.bytes);
    for (const unsigned lane : LanesOf(step.lanes)) {
      transfer.access.addresses[lane] =
          static_cast<Count>(transfer.address(lane) + piece.line[lane] * stride + piece.byte[lane]);
      for (int byte = 0; byte < piece.bytes; ++byte)
        transfer.bytes[lane][byte] = held(lane, piece.places.front() + byte);
    }
    perform(step, transfer);
    report_unwritten(step, transfer);
    for (const unsigned lane : LanesOf(loads ? step.lanes : 0)) {
      for (const int place : piece.places) {
        for (int byte = 0; byte < piece.bytes; ++byte)
          held(lane, place + byte) = transfer.bytes[lane][byte];
      }
    }
  }
  if (layout.transposed && loads) transpose();
  for (std::size_t i = 0; i < op.results.size(); ++i)
    blend(step.result(i), registers[i], step.lanes);
}

void decode_wmma(Decoder& decoder) {
  const ptx::Instruction& instruction = decoder.instruction();
  if (instruction.has("mma")) {
    decode_calculation(decoder);
    return;
  }
  const auto layout = calculate::find_fragment_layout(instruction);
  if (!layout) throw Unsupported();
  Op& op = decoder.op();
  const bool loads = instruction.has("load");
  require(
      std::cmp_equal(loads ? decoder.add_results(0) : decoder.add_sources(1), layout->registers));
  decoder.add_place(loads ? 1 : 0, decoder.modifiers().take_space());
  decoder.modifiers().take_all();
  if (decoder.operand_count() > 2) {
    decoder.add_source(2);
  } else {
    op.sources.push_back(decoder.constant(layout->default_stride));
  }
  op.fragment = std::make_shared<calculate::FragmentLayout>(*layout);
  op.memory = matrix_use(loads, std::max(layout->element_bits / 8, 1));
  decoder.need_whole_warp(move_fragment);
}

}  // namespace

std::span<const Opcode> matrix_opcodes() {
  static constexpr auto opcodes = std::to_array<Opcode>(
      {{"ldmatrix", decode_tile_move}, {"stmatrix", decode_tile_move}, {"wmma", decode_wmma}});
  return opcodes;
}

}  // namespace gridlens::machine
