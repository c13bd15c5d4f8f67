#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "core/code/languages.h"
#include "core/launch/nd_range.h"

namespace gridlens {
namespace {

/// How one of the C-like languages spells what the kernels need.
struct Spelling {
  std::string_view long_type;
  std::string_view half;  ///< Empty where the language holds such elements as raw bits.
  std::string_view bfloat16;
  bool has_fp8;
  std::string_view pointer_prefix;
  std::string (*id)(bool of_block, std::size_t axis);
};

std::string cuda_id(bool of_block, std::size_t axis) {
  return fmt::format("{}Idx.{}", of_block ? "block" : "thread", axis_letters.at(axis));
}
std::string opencl_id(bool of_block, std::size_t axis) {
  return fmt::format("get_{}_id({})", of_block ? "group" : "local", axis);
}
std::string sycl_id(bool of_block, std::size_t axis) {
  return fmt::format("work.get_{}({})", of_block ? "group" : "local_id", 2 - axis);
}

constexpr Spelling cuda_spelling{"long long", "__half", "__nv_bfloat16", true, "", cuda_id};
constexpr Spelling hip_spelling{"long long", "__half", "", false, "", cuda_id};
constexpr Spelling opencl_spelling{"long", "", "", false, "__global ", opencl_id};
constexpr Spelling sycl_spelling{"long long", "sycl::half", "", false, "", sycl_id};

bool narrow_float(const ElementType& type) { return type.scalar.starts_with("__"); }

/// None if the language has no such type.
std::string_view native_type(const ElementType& type, const Spelling& spelling) {
  if (type.scalar == "__half") return spelling.half;
  if (type.scalar == "__nv_bfloat16") return spelling.bfloat16;
  return narrow_float(type) && !spelling.has_fp8 ? "" : type.scalar;
}

std::string type_name(const ElementType& type, const Spelling& spelling) {
  const std::string_view native = native_type(type, spelling);
  if (!native.empty()) return replaced(std::string(native), "long long", spelling.long_type);
  return fmt::format("unsigned {} /* {} bits */", type.bytes == type.components ? "char" : "short",
                     type.name);
}

std::string parameters(const Recipe& recipe, const Spelling& spelling) {
  std::vector<std::string> list;
  list.reserve(recipe.pointers.size());
  for (const Recipe::Pointer& pointer : recipe.pointers) {
    list.push_back(fmt::format("{}{}{}* {}", spelling.pointer_prefix,
                               pointer.written ? "" : "const ", type_name(pointer.type, spelling),
                               pointer.name));
  }
  return fmt::format("{}", fmt::join(list, ", "));
}

std::string statement_text(const Recipe& recipe, const Recipe::Statement& statement,
                           const Spelling& spelling) {
  const Recipe::Pointer& pointer = recipe.pointers[statement.pointer];
  const std::string target = fmt::format("{}[{}]", pointer.name, statement.target);
  if (!statement.source.empty())
    return fmt::format("{} = {}[{}];", target, recipe.pointers[statement.source_pointer].name,
                       statement.source);
  const std::string_view native = native_type(pointer.type, spelling);
  return narrow_float(pointer.type) && !native.empty()
             ? fmt::format("{0} = {1}(float({0}) + 1);", target, native)
             : target + " += 1;";
}

std::string body(const Recipe& recipe, const Spelling& spelling, std::size_t depth = 1) {
  SourceText source(2, depth);
  if (recipe.empty) return source.text();
  const std::string_view index = recipe.wide ? spelling.long_type : "int";
  const auto define = [&](const std::vector<Assignment>& lines) {
    for (const auto& [name, formula] : lines)
      source.line(fmt::format("const {} {} = {};", index, name, formula));
  };
  for (const std::string& id : recipe.ids)
    define({{id, spelling.id(id.starts_with("block"), axis_of_id(id))}});
  define(recipe.before_loops);
  for (const auto& [name, count] : recipe.loops)
    source.open(fmt::format("for ({0} {1} = 0; {1} < {2}; ++{1}) {{", index, name, count));
  define(recipe.in_loops);
  source.open(fmt::format("if ({}) {{", fmt::join(recipe.guards, " && ")));
  define(recipe.offsets);
  source.line(fmt::format("// {}", work_remark));
  for (const Recipe::Statement& statement : recipe.statements)
    source.line(statement_text(recipe, statement, spelling));
  for (std::size_t i = 0; i <= recipe.loops.size(); ++i) source.close("}");
  return source.text();
}

std::string includes(const Recipe& recipe, const Spelling& spelling) {
  std::set<std::string> lines;
  for (const Recipe::Pointer& pointer : recipe.pointers) {
    if (!narrow_float(pointer.type) || native_type(pointer.type, spelling).empty()) continue;
    lines.insert(fmt::format("#include <{}>\n", &spelling == &hip_spelling
                                                    ? "hip/hip_fp16.h"
                                                    : cuda_header(pointer.type)));
  }
  return fmt::format("{}", fmt::join(lines, ""));
}

std::string kernel(const Recipe& recipe, const Spelling& spelling) {
  return fmt::format("{}\nextern \"C\" __global__ void visit({}) {{\n{}}}\n",
                     includes(recipe, spelling), parameters(recipe, spelling),
                     body(recipe, spelling));
}

/// `api` is "cuda" or "hip".
std::string launcher(const Recipe& recipe, const Spelling& spelling, std::string_view api) {
  SourceText source(2);
  source.open(fmt::format("{0}Error_t launch({1}, {0}Stream_t stream = 0) {{", api,
                          parameters(recipe, spelling)));
  if (recipe.empty) {
    source.line(fmt::format("return {}Success;  // {}", api, empty_remark));
  } else {
    source.line(fmt::format("const dim3 grid({});", extent_text(recipe.grid, ", ")));
    source.line(fmt::format("const dim3 block({});", extent_text(recipe.block, ", ")));
    const auto set = [&](std::string_view attribute, Count value) {
      source.line(fmt::format("{0}FuncSetAttribute((const void*)visit, {0}FuncAttribute{1}, {2});",
                              api, attribute, value));
    };
    if (recipe.opt_in) set("MaxDynamicSharedMemorySize", recipe.shared_bytes);
    if (recipe.carveout_percent) set("PreferredSharedMemoryCarveout", *recipe.carveout_percent);
    source.line(fmt::format("visit<<<grid, block, {}, stream>>>({});", recipe.shared_bytes,
                            pointer_names(recipe)));
    source.line(fmt::format("return {}GetLastError();", api));
  }
  source.close("}");
  return source.text();
}

}  // namespace

std::string cuda_kernel(const Recipe& recipe) { return kernel(recipe, cuda_spelling); }

std::string write_cuda(const Recipe& recipe) {
  return fmt::format("{}{}\n#ifndef __CUDACC_RTC__\n{}#endif\n", heading(recipe, "//"),
                     cuda_kernel(recipe), launcher(recipe, cuda_spelling, "cuda"));
}

std::string write_hip(const Recipe& recipe) {
  return fmt::format("{}#include <hip/hip_runtime.h>\n{}\n{}", heading(recipe, "//"),
                     kernel(recipe, hip_spelling), launcher(recipe, hip_spelling, "hip"));
}

std::string write_opencl(const Recipe& recipe) {
  const NdRange range = nd_range_of(recipe.grid, recipe.block);
  SourceText host(2);
  host.open(fmt::format("cl_int launch(cl_command_queue queue, cl_kernel visit, cl_mem {}) {{",
                        replaced(pointer_names(recipe), ", ", ", cl_mem ")));
  if (recipe.empty) {
    host.line(fmt::format("return CL_SUCCESS;  // {}", empty_remark));
  } else {
    host.line(fmt::format("const size_t global[] = {{{}}};", range_text(range.global, range.rank)));
    host.line(fmt::format("const size_t local[] = {{{}}};", range_text(range.local, range.rank)));
    for (std::size_t i = 0; i < recipe.pointers.size(); ++i)
      host.line(fmt::format("clSetKernelArg(visit, {}, sizeof(cl_mem), &{});", i,
                            recipe.pointers[i].name));
    host.line(fmt::format(
        "return clEnqueueNDRangeKernel(queue, visit, {}, NULL, global, local, 0, NULL, NULL);",
        range.rank));
  }
  host.close("}");
  return fmt::format(
      "{}// This one file serves the OpenCL compiler and the host's.\n#ifdef "
      "__OPENCL_VERSION__\n\n__kernel void visit({}) {{\n{}}}\n\n"
      "#else\n#include <CL/cl.h>\n\n{}#endif\n",
      heading(recipe, "//"), parameters(recipe, opencl_spelling), body(recipe, opencl_spelling),
      host.text());
}

std::string write_sycl(const Recipe& recipe) {
  const auto [global, local, rank, nil] = nd_range_of(recipe.grid, recipe.block);
  const std::string start = fmt::format(
      "{}{}#include <sycl/sycl.hpp>\n\nsycl::event launch(sycl::queue& queue, {}) {{\n",
      heading(recipe, "//"),
      global.volume() > max_int32 ? "// With DPC++, compile with -fno-sycl-id-queries-fit-in-int.\n"
                                  : "",
      parameters(recipe, sycl_spelling));
  if (recipe.empty) return fmt::format("{}  return {{}};  // {}\n}}\n", start, empty_remark);
  return fmt::format(
      "{}  // SYCL puts the fastest axis last: z, y, x.\n  const sycl::nd_range<3> range({{{}, {}, "
      "{}}}, {{{}, {}, {}}});\n"
      "  return queue.parallel_for(range, [=](sycl::nd_item<3> work) {{\n{}  }});\n}}\n",
      start, global.z, global.y, global.x, local.z, local.y, local.x,
      body(recipe, sycl_spelling, 2));
}

}  // namespace gridlens
