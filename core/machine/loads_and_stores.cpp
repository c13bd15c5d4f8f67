#include <cstring>

#include "core/machine/block.h"
#include "core/machine/decoder.h"
#include "core/machine/taint.h"
#include "core/machine/transfer.h"

namespace gridlens::machine {
namespace {

Count width_of(const MemoryUse& use) { return Count{use.item_bytes} * use.items; }

Word extended(const std::byte* bytes, const MemoryUse& use) {
  Word value = 0;
  std::memcpy(&value, bytes, use.item_bytes);
  const unsigned spare = 64 - 8 * use.item_bytes;
  return use.sign_extends ? static_cast<Word>(static_cast<Count>(value << spare) >> spare) : value;
}

template <class Item>
void unpack_item(const Step& step, const Transfer& transfer, std::size_t item) {
  step.set_each(item, [&](unsigned lane) {
    Item value;
    std::memcpy(&value, &transfer.bytes[lane][item * sizeof value], sizeof value);
    return static_cast<Word>(value);
  });
}

void unpack(const Step& step, const Transfer& transfer) {
  const MemoryUse& use = step.op->memory;
  for (std::size_t item = 0; item < step.op->results.size(); ++item) {
    const std::size_t at = item * use.item_bytes;
    if (use.item_bytes == 4 && !use.sign_extends) {
      unpack_item<std::uint32_t>(step, transfer, item);
    } else {
      step.set_each(item, [&](unsigned lane) { return extended(&transfer.bytes[lane][at], use); });
    }
    if (transfer.tainted)
      blend(taints_of(step, step.op->results[item]), transfer.taints[item], step.lanes);
  }
}

/// A strong read may be a thread's way of waiting for another.
void poll(Step& step, const Transfer& transfer) {
  Word digest = step.lanes;
  for (const unsigned lane : LanesOf(step.lanes)) {
    for (const Word part : {transfer.address(lane), step.result(0)[lane]})
      digest = (digest ^ part) * 0x9e3779b97f4a7c15 + (digest >> 29);
  }
  step.block.poll(step, digest);
}

void load(Step& step) {
  Transfer transfer(step, 0, Action::Read, width_of(step.op->memory));
  perform(step, transfer);
  unpack(step, transfer);
  if (step.op->memory.strong) poll(step, transfer);
}

void store(Step& step) {
  const MemoryUse& use = step.op->memory;
  Transfer transfer(step, 0, Action::Write, width_of(use));
  for (std::size_t item = 0; item < use.items; ++item) {
    const std::size_t at = item * use.item_bytes;
    const Lanes& values = step.source(item);
    // A later item overwrites the spare bytes of an earlier one.
    if (at + sizeof(Word) <= widest_access) {
      for (unsigned lane = 0; lane < lane_count; ++lane)
        std::memcpy(&transfer.bytes[lane][at], &values[lane], sizeof(Word));
    } else {
      for (unsigned lane = 0; lane < lane_count; ++lane)
        std::memcpy(&transfer.bytes[lane][at], &values[lane], use.item_bytes);
    }
    if (step.block.tainted && step.op->sources[item] >= 0)
      transfer.taints[item] = taints_of(step, step.op->sources[item]);
  }
  perform(step, transfer);
}

void update(Step& step) {
  Transfer transfer(step, 0, Action::Update, width_of(step.op->memory));
  perform(step, transfer);
  unpack(step, transfer);
  const bool overwrites = step.op->instruction->has("exch");
  if (transfer.tainted && !overwrites) report_taints(step, transfer.taints[0], step.lanes);
  if (!step.op->results.empty()) poll(step, transfer);
}

/// Reads the modifiers that all of these instructions share, and the address.
void decode_access(Decoder& decoder, Action action, std::size_t address) {
  Modifiers& modifiers = decoder.modifiers();
  MemoryUse& use = decoder.op().memory;
  use.action = action;
  modifiers.ignore_cache_hints();
  modifiers.ignore({"weak", "mmio", "gpu", "sys", "cluster"});
  use.block_scope = modifiers.take("cta");
  use.is_volatile = modifiers.take("volatile");
  use.releases = modifiers.take_one({"release", "acq_rel"}).has_value();
  use.strong = modifiers.take_one({"relaxed", "acquire"}) || use.releases || use.is_volatile ||
               action == Action::Update;
  use.items = 1U << modifiers.take_one({"v1", "v2", "v4", "v8"}).value_or(0);
  const std::string_view type = modifiers.need_type();
  use.item_bytes = ptx::bits_of_type(type) / 8;
  use.sign_extends = type.starts_with('s');
  if (type == "b128") {
    use.item_bytes /= 2;
    use.items *= 2;
  }
  require(use.item_bytes > 0 && use.items <= max_items && width_of(use) <= Count{widest_access});
  decoder.add_place(address, modifiers.take_space());
}

/// A kernel's parameters are known before it starts.
void fold_parameter(Decoder& decoder) {
  Op& op = decoder.op();
  const Place place = op.places[0];
  if (place.base != decoder.constant(0) || place.window != 0) return;
  const auto bytes = std::as_bytes(std::span(decoder.symbols().parameter_bytes(place.offset)));
  if (std::ssize(bytes) < width_of(op.memory)) return;
  for (std::size_t item = 0; item < op.memory.items; ++item)
    op.sources.push_back(
        decoder.constant(extended(&bytes[item * op.memory.item_bytes], op.memory)));
  op.execute = copy_registers;
  op.places.clear();
  op.memory = {};
}

void decode_load(Decoder& decoder) {
  decode_access(decoder, Action::Read, 1);
  require(decoder.add_results(0) == decoder.op().memory.items);
  decoder.op().execute = load;
  fold_parameter(decoder);
}

void decode_store(Decoder& decoder) {
  decode_access(decoder, Action::Write, 0);
  Op& op = decoder.op();
  require(decoder.add_sources(1) == op.memory.items);
  op.memory.in_global = Flow::GlobalStore;
  op.memory.in_shared = Flow::SharedStore;
  op.role = Op::Role::Forwards;
  op.execute = store;
}

void decode_atomic(Decoder& decoder) {
  const ptx::Instruction& instruction = decoder.instruction();
  const std::size_t address = instruction.opcode == "atom" ? 1 : 0;
  decode_access(decoder, Action::Update, address);
  Op& op = decoder.op();
  decoder.modifiers().ignore(
      {"add", "inc", "dec", "min", "max", "and", "or", "xor", "exch", "cas", "noftz"});
  op.memory.combiners = {calculate::find_combiner(instruction, false),
                         calculate::find_combiner(instruction, true)};
  require(op.memory.combiners[0] != nullptr && op.memory.combiners[1] != nullptr &&
          !instruction.has("b128"));
  require(address == 0 || decoder.add_results(0) == op.memory.items);
  require(decoder.add_sources(address + 1) == op.memory.items);
  if (instruction.has("cas")) decoder.add_source(address + 2);
  op.memory.in_global = Flow::GlobalAtomic;
  op.memory.in_shared = Flow::SharedAtomic;
  op.execute = update;
}

}  // namespace

std::span<const Opcode> load_store_opcodes() {
  static constexpr auto opcodes = std::to_array<Opcode>({{"ld", decode_load},
                                                         {"ldu", decode_load},
                                                         {"st", decode_store},
                                                         {"atom", decode_atomic},
                                                         {"red", decode_atomic}});
  return opcodes;
}

}  // namespace gridlens::machine
