#include <algorithm>

#include <fmt/format.h>

#include "core/plan/working.h"

namespace gridlens {
namespace {

struct AxisRun {
  Count length;
  Count stride;
};

/// Merges each axis into the next faster one where the two are packed together. Fastest first.
std::vector<AxisRun> stretches_of(std::span<const Count> lengths, std::span<const Count> strides) {
  std::vector<AxisRun> stretches;
  for (std::size_t axis = lengths.size(); axis-- > 0;) {
    if (lengths[axis] == 1) continue;
    if (!stretches.empty() &&
        Wide{stretches.back().stride} * stretches.back().length == strides[axis]) {
      stretches.back().length *= lengths[axis];
    } else {
      stretches.push_back({lengths[axis], strides[axis]});
    }
  }
  return stretches;
}

void add_terms(std::string& sum, const std::string& name, const std::vector<AxisRun>& stretches) {
  Count inner = 1;
  for (const AxisRun& stretch : stretches) inner *= stretch.length;
  for (std::size_t i = stretches.size(); i-- > 0;) {
    const auto [length, stride] = stretches[i];
    inner /= length;
    if (stride == 0) continue;
    std::string index = name;
    if (inner > 1) index += fmt::format("/{}", inner);
    if (i + 1 < stretches.size()) index += fmt::format("%{}", length);
    // A leading minus would bind before the division, which Python rounds the other way.
    if (sum.empty() && stride < 0) sum += '0';
    if (!sum.empty()) sum += stride < 0 ? " - " : " + ";
    sum += times(index, std::abs(stride));
  }
}

std::string with_numbers(const std::string& formula, const Names& names) {
  std::string result;
  for (const Token& token : tokenize(formula, Dialect::Index).value_or(std::vector<Token>{})) {
    if (token.kind == Token::Kind::Name) {
      result += std::to_string(names.at(token.text));
    } else {
      result += token.text == "+" || token.text == "-" ? " " + token.text + " " : token.text;
    }
  }
  return std::string(trimmed(result));
}

Names slot_names(const Plan& plan, const Slot& slot) {
  Names names{{"pass", slot.pass}, {"item", slot.item}};
  const auto block = plan.grid.index_of(slot.block).axes();
  const auto thread = plan.work.block.index_of(slot.thread).axes();
  for (std::size_t axis = 0; axis < 3; ++axis) {
    names[fmt::format("blockIdx.{}", axis_letters.at(axis))] = block.at(axis);
    names[fmt::format("threadIdx.{}", axis_letters.at(axis))] = thread.at(axis);
  }
  return names;
}

}  // namespace

std::string offset_formula(const Plan& plan, const PlannedBuffer& buffer) {
  if (!plan.mapping || !buffer.strides_by_shape) return {};
  std::string sum = buffer.tensor.offset() == 0 ? "" : std::to_string(buffer.tensor.offset());
  std::size_t axis = 0;
  for (const Coordinate& coordinate : plan.mapping->arithmetic().coordinates) {
    // A mapping may leave out leading axes, but only those of length 1.
    if (coordinate.name == "row" && plan.work.kind == MappingKind::Tiled)
      axis = std::max<std::size_t>(plan.tensor()->rank(), 2) - 2;
    add_terms(sum, coordinate.name,
              stretches_of(std::span(plan.tensor()->lengths()).subspan(axis, coordinate.axes),
                           std::span(*buffer.strides_by_shape).subspan(axis, coordinate.axes)));
    axis += coordinate.axes;
  }
  return sum.empty() ? "0" : sum;
}

std::vector<Step> index_steps(const Plan& plan, const Slot& slot) {
  if (!plan.mapping) return {};
  std::vector<Assignment> lines = plan.mapping->arithmetic().lines;
  for (const PlannedBuffer& buffer : plan.buffers) {
    if (!buffer.strides_by_shape || !plan.mapping->element_of(slot)) continue;
    lines.push_back({buffer.name + "_offset", offset_formula(plan, buffer)});
  }
  Names names = slot_names(plan, slot);
  std::vector<Step> steps;
  for (const auto& [name, formula] : lines) {
    steps.push_back({name, formula, with_numbers(formula, names),
                     evaluate(formula, names, Dialect::Index).value()});
    names[name] = steps.back().value;
  }
  return steps;
}

std::string failed_guard(const Plan& plan, const Slot& slot) {
  if (!plan.mapping) return {};
  const std::vector<Step> steps = index_steps(plan, slot);
  for (const Coordinate& coordinate : plan.mapping->arithmetic().coordinates) {
    if (std::ranges::find(steps, coordinate.name, &Step::name)->value >= coordinate.limit) {
      return fmt::format("{} < {}", coordinate.name, coordinate.limit);
    }
  }
  return {};
}

}  // namespace gridlens
