#include "core/plan/work_sizes.h"

#include <fmt/format.h>

#include "core/launch/grid.h"
#include "core/math/list_text.h"

namespace gridlens {
namespace {

/// The typed formulas, so that their names live on, or else the values.
std::vector<std::string> extents_as_typed(const std::string& text, Dim3 values) {
  const bool formulas = given(text) && !is_nil(text) && !find_onednn(text);
  return split_list(formulas ? text : extent_text(values)).items;
}

}  // namespace

Result<std::optional<NdRange>> read_work_sizes(const Launch& launch,
                                               const Architecture& architecture, Reader& reader) {
  if (!given(launch.global)) return std::nullopt;
  RangeTexts texts = find_onednn(launch.global).value_or(RangeTexts{launch.global, launch.local});
  NdRange range{.global = {0, 1, 1}, .nil_local = !given(texts.local) || is_nil(texts.local)};
  if (!is_nil(texts.global)) {
    ASSIGN_OR_RETURN(range.global, reader.dim3("global", texts.global));
    range.rank = split_list(texts.global).items.size();
  }
  if (range.nil_local) {
    const auto at_least_one = [](Count extent) { return std::max<Count>(extent, 1); };
    const Dim3 global{range.global.x, at_least_one(range.global.y), at_least_one(range.global.z)};
    range.local = dividing_local(global, suggested_block(architecture.max_threads_per_block),
                                 architecture.max_block);
    return range;
  }
  ASSIGN_OR_RETURN(range.local, reader.dim3("local", texts.local));
  if (const std::size_t rank = split_list(texts.local).items.size(); rank != range.rank) {
    return bad_input(
        fmt::format(
            "The global size has {} and the local size has {}. They must have the same rank.",
            counted(static_cast<Count>(range.rank), "extent"), rank),
        "local");
  }
  if (range.local.volume() == 0)
    return bad_input("A local size cannot hold a 0. Leave it out to have one chosen.", "local");
  return range;
}

NdRange work_sizes_of(const Plan& plan) {
  return plan.typed_range.value_or(nd_range_of(plan.grid, plan.work.block));
}

Settings retyped(const Plan& plan, bool as_work_sizes) {
  const Launch& typed = plan.inputs;
  if (as_work_sizes == (given(typed.global) || given(typed.local)) || given(typed.tile)) return {};
  const NdRange range = work_sizes_of(plan);
  std::vector<std::string> inner =
      extents_as_typed(as_work_sizes ? typed.block : typed.local, range.local);
  std::vector<std::string> outer = as_work_sizes ? extents_as_typed(typed.grid, plan.grid)
                                                 : extents_as_typed(typed.global, range.global);
  const std::size_t rank = std::max(inner.size(), plan.grid_typed ? outer.size() : 1);
  inner.resize(rank, "1");
  outer.resize(rank, "1");
  for (std::size_t axis = 0; axis < rank; ++axis) {
    const std::string formula = as_work_sizes
                                    ? fmt::format("({}) * ({})", outer[axis], inner[axis])
                                    : fmt::format("ceil_div({}, {})", outer[axis], inner[axis]);
    const auto constant = evaluate(formula);
    outer[axis] = constant ? std::to_string(*constant) : formula;
  }
  const auto text = [](bool wanted, const std::vector<std::string>& extents) {
    return wanted ? fmt::format("{}", fmt::join(extents, ", ")) : "";
  };
  return {{"block", text(!as_work_sizes, inner)},
          {"grid", text(!as_work_sizes && plan.grid_typed, outer)},
          {"local", text(as_work_sizes, inner)},
          {"global", text(as_work_sizes && plan.grid_typed, outer)}};
}

}  // namespace gridlens
