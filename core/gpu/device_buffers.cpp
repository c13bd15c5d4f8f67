#include "core/gpu/device_buffers.h"

#include <cstring>

#include <fmt/format.h>

#include "core/base/embedded.h"
#include "core/document/built_in.h"
#include "core/gpu/protocol.h"

namespace gridlens {
namespace {

constexpr std::size_t fill_entry = 0;
constexpr std::size_t compare_entry = 1;
constexpr const char* tally_buffer = "mismatch tally";

/// As `Tally` in `resources/kernels/support.cu`.
struct Tally {
  std::uint64_t wrong;
  std::uint64_t first_complement;
};

Json pointer_to(const std::string& buffer) { return {{"buffer", buffer}, {"offset", 0}}; }

Count allocated_bytes(const PlannedBuffer& buffer) {
  return (Checked(allocation_for(buffer).elements) * buffer.type.bytes).saturated();
}

std::string describe(const PlannedBuffer& buffer, const Tally& tally) {
  const Count offset = static_cast<Count>(~tally.first_complement) - allocation_for(buffer).origin;
  const auto index = buffer.tensor.index_at(offset);
  return fmt::format(
      "{} of the {} elements of {} differ from the reference. The first in memory is {}.",
      grouped(static_cast<Count>(tally.wrong)), grouped(buffer.tensor.elements()), buffer.name,
      index ? element_text(*index) : fmt::format("the padding at offset {}", grouped(offset)));
}

}  // namespace

Json looping_call(const Gpu& gpu, const std::string& module, const std::string& symbol,
                  Json arguments) {
  return {{"module", module},
          {"symbol", symbol},
          {"grid", {gpu.sm_count * 16, 1, 1}},
          {"block", {256, 1, 1}},
          {"arguments", std::move(arguments)}};
}

DeviceBuffers::~DeviceBuffers() { std::ignore = worker_.request({{"op", "release"}}, stop_); }

Result<> DeviceBuffers::call_support(std::size_t entry, const PlannedBuffer& buffer,
                                     Json arguments) {
  const CompileJob job{.path = "support.cu",
                       .source = std::string(embedded_text("kernels/support.cu")),
                       .headers = built_in_headers(),
                       .defines = type_defines("SCALAR", buffer.type),
                       .entries = {"fill", "compare"},
                       .capability = plan_.gpu.architecture.capability};
  ASSIGN_OR_RETURN(const auto binary, compiler_.compile(job, stop_));
  RETURN_IF_ERROR(worker_.request(
      {{"op", "load"}, {"module", "support"}, {"cubin", binary->cubin_hex}}, stop_));
  const Json call =
      looping_call(plan_.gpu, "support", binary->entries.at(entry).symbol, std::move(arguments));
  RETURN_IF_ERROR(worker_.request({{"op", "launch"}, {"calls", Json::array({call})}}, stop_));
  return {};
}

Result<> DeviceBuffers::fill(const std::string& name, const PlannedBuffer& buffer,
                             const std::string& how, Count seed) {
  // A buffer that is only written starts as all ones: a NaN, or an integer that no fill gives.
  enum Fill : std::uint8_t { Random, Zeros, Poison };
  ASSIGN_OR_RETURN(const auto choice, choose("fill", how, {"random", "zeros", "poison"}));
  const std::size_t kind = choice.value_or(buffer.read() ? Random : Poison);
  RETURN_IF_ERROR(worker_.request({{"op", "allocate"},
                                   {"buffer", name},
                                   {"bytes", allocated_bytes(buffer)},
                                   {"byte", kind == Zeros ? 0 : 255}},
                                  stop_));
  if (kind != Random) return {};
  return call_support(
      fill_entry, buffer,
      {pointer_to(name), value_argument(allocation_for(buffer).elements), value_argument(seed)});
}

Result<> DeviceBuffers::create(const std::vector<Buffer>& inputs, bool with_expected,
                               Count free_bytes) {
  Checked tensors = 0;
  Checked copies = 0;
  for (const PlannedBuffer& buffer : plan_.buffers) {
    tensors = tensors + allocated_bytes(buffer);
    if (with_expected && buffer.written()) copies = copies + allocated_bytes(buffer);
  }
  if (const Count needed = (tensors + copies).saturated(); needed > free_bytes) {
    return unavailable(fmt::format(
        "The run needs {} ({} for the tensors and {} to check the result), and the {} has {} free "
        "of {}. Use a smaller shape or type.",
        bytes_text(needed), bytes_text(tensors.saturated()), bytes_text(copies.saturated()),
        short_name(plan_.gpu), bytes_text(free_bytes), bytes_text(plan_.gpu.memory_bytes)));
  }
  for (std::size_t i = 0; i < plan_.buffers.size(); ++i) {
    const PlannedBuffer& buffer = plan_.buffers[i];
    const auto seed = static_cast<Count>(i);
    RETURN_IF_ERROR(fill(buffer.name, buffer, inputs.at(i).fill, seed));
    if (with_expected && buffer.written()) {
      RETURN_IF_ERROR(fill(expected_name(buffer.name), buffer, inputs.at(i).fill, seed));
    }
  }
  return {};
}

Result<std::string> DeviceBuffers::mismatch(bool exact) {
  for (const PlannedBuffer& buffer : plan_.buffers) {
    if (!buffer.written()) continue;
    RETURN_IF_ERROR(worker_.request(
        {{"op", "allocate"}, {"buffer", tally_buffer}, {"bytes", sizeof(Tally)}, {"byte", 0}},
        stop_));
    RETURN_IF_ERROR(call_support(
        compare_entry, buffer,
        {pointer_to(buffer.name), pointer_to(expected_name(buffer.name)),
         value_argument(allocation_for(buffer).elements),
         value_argument(exact ? 0.0 : buffer.type.tolerance), pointer_to(tally_buffer)}));
    ASSIGN_OR_RETURN(
        const Json reply,
        worker_.request({{"op", "read"}, {"buffer", tally_buffer}, {"bytes", sizeof(Tally)}},
                        stop_));
    const std::string bytes = from_hex(reply.at("bytes").get<std::string>());
    if (bytes.size() != sizeof(Tally)) return unavailable("The worker's answer is cut short.");
    Tally tally{};
    std::memcpy(&tally, bytes.data(), sizeof tally);
    if (tally.wrong > 0) return describe(buffer, tally);
  }
  return "";
}

}  // namespace gridlens
