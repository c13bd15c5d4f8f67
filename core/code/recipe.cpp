#include "core/code/recipe.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "core/plan/grid_plan.h"
#include "core/plan/working.h"

namespace gridlens {
namespace {

std::set<std::string> names_in(const std::string& formula) {
  std::set<std::string> names;
  for (const Token& token : tokenize(formula, Dialect::Index).value_or(std::vector<Token>{})) {
    if (token.kind == Token::Kind::Name) names.insert(token.text);
  }
  return names;
}

/// `pass` is a keyword of Python.
std::string portable(const std::string& formula) {
  return replaced(replaced(replaced(formula, "blockIdx.", "block_"), "threadIdx.", "thread_"),
                  "pass", "step");
}

void add_pointers(Recipe& recipe, const Plan& plan) {
  const bool any_written = std::ranges::any_of(plan.buffers, [](const PlannedBuffer& buffer) {
    return buffer.written() && buffer.strides_by_shape;
  });
  for (const PlannedBuffer& buffer : plan.buffers) {
    std::string stem = buffer.name;
    std::erase_if(stem, [](char c) { return !is_letter(c) && !is_digit(c); });
    const auto taken = [&] {
      return std::ranges::find(recipe.pointers, stem + "_data", &Recipe::Pointer::name) !=
             recipe.pointers.end();
    };
    if (stem.empty() || is_digit(stem.front()) || taken())
      stem = fmt::format("tensor{}", recipe.pointers.size());
    recipe.pointers.push_back({stem + "_data", buffer.type,
                               buffer.written() || (!any_written && recipe.pointers.empty())});
  }
}

void add_arithmetic(Recipe& recipe, const Plan& plan) {
  const Arithmetic arithmetic = plan.mapping->arithmetic();
  std::set<std::string> used;
  std::set<std::string> varying{"step", "item"};
  for (const auto& [name, text] : arithmetic.lines) {
    const std::string formula = portable(text);
    std::set<std::string> names = names_in(formula);
    const bool varies =
        std::ranges::any_of(names, [&](const std::string& each) { return varying.contains(each); });
    if (varies) varying.insert(name);
    (varies ? recipe.in_loops : recipe.before_loops).push_back({name, formula});
    used.merge(names);
  }
  for (const std::string& name : used) {
    if (name.starts_with("block_") || name.starts_with("thread_")) recipe.ids.push_back(name);
  }
  if (used.contains("step")) recipe.loops.push_back({"step", plan.mapping->passes()});
  if (used.contains("item")) recipe.loops.push_back({"item", plan.mapping->items()});
  for (const Coordinate& coordinate : arithmetic.coordinates)
    recipe.guards.push_back(fmt::format("{} < {}", coordinate.name, coordinate.limit));
}

void add_statements(Recipe& recipe, const Plan& plan) {
  const auto offset_name = [&](std::size_t i) {
    return replaced(recipe.pointers[i].name + "$", "_data$", "_at");
  };
  const auto component = [&](std::size_t i, Count c) {
    const Count components = recipe.pointers[i].type.components;
    return components == 1 ? offset_name(i)
                           : fmt::format("{}*{} + {}", offset_name(i), components, c);
  };
  for (std::size_t i = 0; i < plan.buffers.size(); ++i) {
    if (!plan.buffers[i].strides_by_shape) continue;
    recipe.offsets.push_back({offset_name(i), offset_formula(plan, plan.buffers[i])});
    const bool copies = i > 0 && plan.buffers[i].type.name == plan.buffers.front().type.name;
    for (Count c = 0; recipe.pointers[i].written && c < plan.buffers[i].type.components; ++c) {
      recipe.statements.push_back({i, component(i, c), 0, copies ? component(0, c) : ""});
    }
  }
}

}  // namespace

Result<Recipe> recipe_for(const Plan& plan) {
  if (plan.own_kernel)
    return bad_input(
        "Code is written from a mapping, and this kernel is its own code and declares none.");
  if (plan.tensor() == nullptr) return bad_input("Code needs a shape.", "shape");
  const bool empty = plan.tensor()->elements() == 0;
  if (!plan.mapping && !empty)
    return bad_input(
        "This launch has no threads on elements, so there is no code for it. Mend its errors "
        "first.");
  const Count components = std::ranges::max(plan.buffers, {}, [](const PlannedBuffer& buffer) {
                             return buffer.type.components;
                           }).type.components;
  Recipe recipe{.summary = fmt::format(
                    "{} {}, {} mapping.",
                    joined(plan.tensor()->rank() == 0 ? Axes{1} : plan.tensor()->lengths(), " x "),
                    plan.buffers.front().type.name, mapping_name(plan.work.kind)),
                .empty = empty,
                .wide = plan.index_bits == 64 || largest_index(plan) >= max_int32 / components,
                .grid = plan.grid,
                .block = plan.work.block,
                .shared_bytes = plan.usage.dynamic_shared,
                .opt_in = plan.usage.opt_in && plan.usage.dynamic_shared > 0};
  if (given(plan.inputs.carveout)) recipe.carveout_percent = plan.usage.carveout_percent;
  add_pointers(recipe, plan);
  if (empty) return recipe;
  add_arithmetic(recipe, plan);
  add_statements(recipe, plan);
  return recipe;
}

}  // namespace gridlens
