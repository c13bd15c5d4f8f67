#include <bit>

#include <fmt/format.h>

#include "core/code/languages.h"

namespace gridlens {
namespace {

void define(SourceText& source, const std::vector<Assignment>& lines) {
  for (const auto& [name, formula] : lines)
    source.line(fmt::format("{} = {}", name, replaced(formula, "/", "//")));
}

std::string tuple(Dim3 extent) { return fmt::format("({}, {}, {})", extent.x, extent.y, extent.z); }

std::string launch_function(const Recipe& recipe, const std::string& call) {
  return fmt::format("\n\ndef launch({}):\n    {}\n", pointer_names(recipe),
                     recipe.empty ? fmt::format("return  # {}", empty_remark) : call);
}

std::string numba_body(const Recipe& recipe) {
  if (recipe.empty) return "    pass\n";
  SourceText source(4, 1);
  for (const std::string& id : recipe.ids)
    source.line(
        fmt::format("{} = int64(cuda.{}Idx.{})", id, id.substr(0, id.size() - 2), id.back()));
  define(source, recipe.before_loops);
  for (const auto& [name, count] : recipe.loops)
    source.open(fmt::format("for {} in range({}):", name, count));
  define(source, recipe.in_loops);
  source.open(fmt::format("if {}:", fmt::join(recipe.guards, " and ")));
  define(source, recipe.offsets);
  source.line(fmt::format("# {}", work_remark));
  for (const auto& [pointer, target, source_pointer, from] : recipe.statements) {
    source.line(fmt::format(
        "{}[{}] {}", recipe.pointers[pointer].name, target,
        from.empty() ? "+= 1"
                     : fmt::format("= {}[{}]", recipe.pointers[source_pointer].name, from)));
  }
  return source.text();
}

/// Triton has no threads, so a vector with one entry for each stands in for a block.
std::string triton_body(const Recipe& recipe, Count lanes) {
  if (recipe.empty) return "    pass\n";
  const Dim3 block = recipe.block;
  SourceText source(4, 1);
  source.line(fmt::format("lanes = tl.arange(0, {}).to(tl.int{})", lanes, recipe.wide ? 64 : 32));
  source.line("zero = lanes*0");
  const std::array threads{fmt::format("lanes%{}", block.x),
                           fmt::format("lanes/{}%{}", block.x, block.y),
                           fmt::format("lanes/{}", block.x * block.y)};
  for (const std::string& id : recipe.ids) {
    define(source,
           {{id, id.starts_with("block") ? fmt::format("zero + tl.program_id({})", axis_of_id(id))
                                         : threads.at(axis_of_id(id))}});
  }
  define(source, recipe.before_loops);
  for (const auto& [name, count] : recipe.loops) {
    source.open(fmt::format("for {}_number in range({}):", name, count));
    source.line(fmt::format("{0} = zero + {0}_number", name));
  }
  define(source, recipe.in_loops);
  source.line(
      fmt::format("mask = (lanes < {}) & ({})", block.volume(), fmt::join(recipe.guards, ") & (")));
  for (const auto& [name, formula] : recipe.offsets)
    define(source,
           {{name, std::ranges::any_of(formula, is_letter) ? formula : "zero + " + formula}});
  source.line(fmt::format("# {}", work_remark));
  for (const auto& [pointer, target, source_pointer, from] : recipe.statements) {
    const std::string to = recipe.pointers[pointer].name + " + " + target;
    source.line(fmt::format("tl.store({}, tl.load({}, mask){}, mask)", to,
                            from.empty() ? to : recipe.pointers[source_pointer].name + " + " + from,
                            from.empty() ? " + 1" : ""));
  }
  return source.text();
}

}  // namespace

std::string write_numba(const Recipe& recipe) {
  const std::string names = pointer_names(recipe);
  return fmt::format(
      "{}from numba import cuda, int64\n\n\n@cuda.jit\ndef visit({}):\n{}{}", heading(recipe, "#"),
      names, numba_body(recipe),
      launch_function(recipe, fmt::format("visit[{}, {}, 0, {}]({})", tuple(recipe.grid),
                                          tuple(recipe.block), recipe.shared_bytes, names)));
}

std::string write_cupy(const Recipe& recipe) {
  std::string attributes =
      recipe.opt_in ? fmt::format("visit.max_dynamic_shared_size_bytes = {}\n", recipe.shared_bytes)
                    : "";
  if (recipe.carveout_percent)
    attributes +=
        fmt::format("visit.preferred_shared_memory_carveout = {}\n", *recipe.carveout_percent);
  return fmt::format(
      "{}import cupy\n\nvisit = cupy.RawKernel(r'''{}''', 'visit')\n{}{}", heading(recipe, "#"),
      cuda_kernel(recipe), attributes,
      launch_function(
          recipe, fmt::format("visit({}, {}, ({},), shared_mem={})", tuple(recipe.grid),
                              tuple(recipe.block), pointer_names(recipe), recipe.shared_bytes)));
}

std::string write_triton(const Recipe& recipe) {
  const std::string names = pointer_names(recipe);
  const auto lanes = static_cast<Count>(std::bit_ceil(
      static_cast<std::uint64_t>(std::clamp<Count>(recipe.block.volume(), warp_size, max_int32))));
  return fmt::format(
      "{}import triton\nimport triton.language as tl\n\n\n@triton.jit\ndef visit({}):\n{}{}",
      heading(recipe, "#"), names, triton_body(recipe, lanes),
      launch_function(recipe, fmt::format("visit[{}]({}, num_warps={})", tuple(recipe.grid), names,
                                          std::min<Count>(lanes / warp_size, 32))));
}

}  // namespace gridlens
