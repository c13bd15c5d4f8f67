#include "core/ptx/names.h"

#include <cstdlib>
#include <memory>

#include <cxxabi.h>
#include <fmt/format.h>

#include "core/base/text.h"

namespace gridlens::ptx {

std::string demangled_name(const std::string& symbol) {
  const std::unique_ptr<char, void (*)(void*)> text(
      symbol.starts_with("_Z") ? abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr)
                               : nullptr,
      std::free);
  return text ? text.get() : symbol;
}

std::string source_name(const std::string& symbol) {
  const std::string name = demangled_name(symbol.substr(0, symbol.find("_$_")));
  return name.substr(name.rfind(':') + 1);
}

bool is_made_up(const Variable& variable) {
  const std::string name = source_name(variable.name);
  return name.starts_with('$') || name.starts_with("__");
}

Result<const Variable*> find_variable(const Module& module, const std::string& name, Count bytes) {
  std::vector<std::string> others;
  for (const Variable& variable : module.variables) {
    if (variable.space != StateSpace::Const && variable.space != StateSpace::Global) continue;
    if (name == variable.name || name == source_name(variable.name) ||
        name == demangled_name(variable.name)) {
      if (bytes <= variable.bytes) return &variable;
      return bad_input(fmt::format("{} holds {}, and its data has {}.", name,
                                   counted(variable.bytes, "byte"), grouped(bytes)));
    }
    if (!is_made_up(variable)) others.push_back(source_name(variable.name));
  }
  return bad_input(fmt::format("The kernel's file has no __constant__ or __device__ variable {}.{}",
                               in_quotes(name),
                               others.empty() ? "" : " It has " + listed(others, "and") + "."));
}

}  // namespace gridlens::ptx
