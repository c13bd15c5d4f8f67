#include "core/machine/decoder.h"

#include "core/machine/meetings.h"
#include "core/ptx/declarations.h"
#include "core/ptx/literals.h"

namespace gridlens::machine {
namespace {

using Kind = ptx::Operand::Kind;

const Opcode* find_opcode(std::string_view name) {
  static const auto table = [] {
    std::map<std::string_view, const Opcode*> all;
    for (const auto family :
         {control_opcodes, load_store_opcodes, async_copy_opcodes, matrix_opcodes, barrier_opcodes,
          mbarrier_opcodes, warp_opcodes, register_opcodes}) {
      for (const Opcode& opcode : family()) all[opcode.name] = &opcode;
    }
    return all;
  }();
  const auto found = table.find(name);
  return found == table.end() ? nullptr : found->second;
}

template <class Use>
std::size_t for_each_item(const ptx::Operand& operand, const Use& use) {
  if (operand.kind != Kind::Vector) {
    use(operand);
    return 1;
  }
  std::size_t count = 0;
  for (const ptx::Operand& item : operand.items) count += for_each_item(item, use);
  return count;
}

}  // namespace

std::optional<unsigned> Modifiers::take_one(Words words) {
  const auto* found =
      std::ranges::find_if(words, [&](std::string_view word) { return take(word); });
  if (found == words.end()) return {};
  return found - words.begin();
}

unsigned Modifiers::need_one(Words words) {
  if (const auto position = take_one(words)) return *position;
  throw Unsupported();
}

void Modifiers::ignore(Words words) {
  for (const std::string_view word : words) take(word);
}

void Modifiers::ignore_cache_hints() {
  ignore({"ca", "cg", "cs", "cv", "lu", "wb", "wt", "nc"});
  std::erase_if(left_, [](std::string_view word) {
    return word.starts_with("L1::") || word.starts_with("L2::");
  });
}

std::string_view Modifiers::need_type() {
  const auto found = std::ranges::find_if(
      left_, [](std::string_view word) { return ptx::bits_of_type(word) > 0; });
  require(found != left_.end());
  const std::string_view type = *found;
  left_.erase(found);
  return type;
}

StateSpace Modifiers::take_space() {
  for (const std::string_view word : left_) {
    if (const auto space = ptx::space_named(word)) {
      take(word);
      return *space;
    }
  }
  return StateSpace::Generic;
}

Decoder::Decoder(Program& program, Symbols& symbols, std::shared_ptr<const ptx::Function> decoded)
    : program_(program), symbols_(symbols), routine_{.function = std::move(decoded)} {
  const ptx::Function& function = *routine_.function;
  routine_.registers = first_named_register + function.register_bits.size();
  if (!function.entry) {
    for (const ptx::Variable& parameter : function.parameters)
      routine_.signature.parameters.push_back(add_local(parameter));
  }
  for (const ptx::Variable& result : function.results)
    routine_.signature.results.push_back(add_local(result));
  // Local arrays come last, so that running off their end leaves the frame.
  for (const StateSpace space : {StateSpace::Param, StateSpace::Local}) {
    for (const ptx::Variable& variable : function.variables) {
      if (variable.space == space) add_local(variable);
    }
  }
}

LocalRange Decoder::add_local(const ptx::Variable& variable) {
  const Count alignment = std::min(variable.alignment, frame_alignment);
  const LocalRange range{round_up(routine_.local_bytes, alignment).saturated(), variable.bytes};
  routine_.local_bytes = range.offset + range.bytes;
  return locals_[variable.name] = range;
}

std::vector<Op> Decoder::decode(const ptx::Instruction& next) {
  preparations_.clear();
  op_ = {.instruction = &next};
  modifiers_ = Modifiers(next);
  try {
    if (next.guard) {
      require(next.guard->kind == Kind::Register);
      op_.guard = result(*next.guard);
      op_.guarded = true;
      op_.guard_negated = next.guard->negated;
    }
    const Opcode* opcode = find_opcode(next.opcode);
    (opcode != nullptr ? opcode->decode : decode_calculation)(*this);
    require(modifiers_.empty());
  } catch (const Unsupported&) {
    op_ = {.execute = refuse_instruction,
           .guard = op_.guard,
           .guarded = op_.guarded,
           .guard_negated = op_.guard_negated,
           .instruction = &next};
  }
  preparations_.push_back(std::move(op_));
  return std::move(preparations_);
}

void Decoder::need_operands(std::size_t least, std::size_t most) const {
  require(operand_count() >= least && operand_count() <= most);
}

const ptx::Operand& Decoder::operand(std::size_t index) const {
  require(index < operand_count());
  return instruction().operands[index];
}

std::size_t Decoder::add_results(std::size_t index) {
  return for_each_item(operand(index),
                       [&](const ptx::Operand& item) { op_.results.push_back(result(item)); });
}

std::size_t Decoder::add_sources(std::size_t index) {
  return for_each_item(operand(index),
                       [&](const ptx::Operand& item) { op_.sources.push_back(source(item)); });
}

void Decoder::add_place(std::size_t index, StateSpace space) {
  const ptx::Operand& address = operand(index);
  require(address.kind == Kind::Address && address.items.size() <= 1);
  Place place{constant(0), address.value, window_of(resolved(space))};
  for (const ptx::Operand& base : address.items) {
    if (base.kind == Kind::Register) {
      place.base = result(base);
    } else if (const auto range = local(base.name)) {
      place = {frame_pointer, range->offset + base.value + address.value,
               window_of(StateSpace::Local)};
    } else if (const auto entry = symbols_.find(base.name, function())) {
      place = {place.base, entry->address + base.value + address.value, 0};
    } else {
      throw Unsupported();
    }
  }
  op_.places.push_back(place);
}

void Decoder::need_whole_warp(void (*finish)(Step&)) {
  op_.execute = [](Step& step) { meet_lanes(step, all_lanes); };
  op_.finish = finish;
  op_.parts_lanes = true;
}

Ref Decoder::constant(Word value) {
  const auto [found, fresh] =
      constants_.emplace(value, ~static_cast<Ref>(program_.constants.size()));
  if (fresh) program_.constants.emplace_back().fill(value);
  return found->second;
}

Ref Decoder::result(const ptx::Operand& operand) {
  require(operand.kind == Kind::Register || operand.kind == Kind::Sink);
  return operand.kind == Kind::Sink ? sink_register
                                    : first_named_register + static_cast<Ref>(operand.value);
}

Ref Decoder::source(const ptx::Operand& operand) {
  if (operand.kind == Kind::Symbol) return symbol_value(operand);
  if (operand.kind == Kind::Integer) return constant(operand.value);
  if (operand.kind == Kind::Float32 || operand.kind == Kind::Float64) {
    const auto& words = instruction().modifiers;
    return constant(ptx::bits_as(operand, words.empty() ? "" : words.back()));
  }
  return operand.negated ? prepare(negate_predicate, 0, {result(operand)}) : result(operand);
}

Ref Decoder::symbol_value(const ptx::Operand& operand) {
  if (const auto range = local(operand.name))
    return prepare(add_mode, range->offset + operand.value, {frame_pointer});
  if (const auto entry = symbols_.find(operand.name, function()))
    return constant(entry->address - window_of(entry->space) + operand.value);
  return special_register(*this, operand.name);
}

Ref Decoder::prepare(void (*execute)(Step&), Word mode, std::vector<Ref> sources) {
  const std::size_t spare =
      first_named_register + function().register_bits.size() + preparations_.size();
  routine_.registers = std::max(routine_.registers, spare + 1);
  preparations_.push_back({.execute = execute,
                           .results = {static_cast<Ref>(spare)},
                           .sources = std::move(sources),
                           .counted = false,
                           .role = Op::Role::Computes,
                           .mode = mode,
                           .instruction = op_.instruction});
  return static_cast<Ref>(spare);
}

std::optional<LocalRange> Decoder::local(const std::string& name) const {
  const auto found = locals_.find(name);
  return found == locals_.end() ? std::nullopt : std::optional(found->second);
}

StateSpace Decoder::resolved(StateSpace space) const {
  if (space != StateSpace::Param) return space;
  return function().entry ? StateSpace::Const : StateSpace::Local;
}

}  // namespace gridlens::machine
