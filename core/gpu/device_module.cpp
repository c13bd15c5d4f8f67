#include "core/gpu/device_module.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/ptx/names.h"

namespace gridlens {

std::string device_name(std::size_t buffer) { return fmt::format("buffer {}", buffer); }

Result<DeviceModule> load_module(Worker& worker, const std::string& name, const Binary& binary,
                                 const std::stop_token& stop) {
  RETURN_IF_ERROR(
      worker.request({{"op", "load"}, {"module", name}, {"cubin", binary.cubin_hex}}, stop));
  // Cooperative groups find the grid's barrier through this register.
  DeviceModule loaded{name, binary.module, binary.ptx.contains("%envreg1")};
  for (const ptx::Variable& variable : binary.module->variables) {
    if (variable.space != ptx::StateSpace::Global && variable.space != ptx::StateSpace::Const)
      continue;
    const std::string buffer = name + " " + variable.name;
    ASSIGN_OR_RETURN(
        const Json reply,
        worker.request(
            {{"op", "variable"}, {"module", name}, {"symbol", variable.name}, {"buffer", buffer}},
            stop));
    if (reply.at("bytes").get<Count>() > 0) loaded.variables.push_back({&variable, buffer});
  }
  return loaded;
}

Result<> inherit_variables(DeviceBuffers& memory, const DeviceModule& module,
                           const DeviceModule& earlier) {
  for (const auto& [declared, name] : module.variables) {
    // A table of addresses holds only for its own module.
    if (ptx::is_made_up(*declared) || !declared->relocations.empty()) continue;
    for (const DeviceVariable& old : earlier.variables) {
      if (old.declared->name == declared->name)
        RETURN_IF_ERROR(memory.copy(name, old.name, declared->bytes));
    }
  }
  return {};
}

Result<> transfer_variables(DeviceBuffers& memory, const DeviceModule& module, const TraceJob& job,
                            Transfer transfer) {
  for (std::size_t i = 0; i < job.buffers.size(); ++i) {
    const TraceBuffer& buffer = job.buffers[i];
    if (buffer.symbol.empty()) continue;
    ASSIGN_OR_RETURN(const Count elements, count_elements(buffer.lengths));
    const Count bytes = elements * buffer.type.bytes;
    ASSIGN_OR_RETURN(const ptx::Variable* declared,
                     ptx::find_variable(*module.code, buffer.symbol, bytes));
    const auto variable = std::ranges::find(module.variables, declared, &DeviceVariable::declared);
    if (variable == module.variables.end()) continue;
    RETURN_IF_ERROR(transfer == Transfer::ToVariables
                        ? memory.copy(variable->name, device_name(i), bytes)
                        : memory.copy(device_name(i), variable->name, bytes));
  }
  return {};
}

}  // namespace gridlens
