#include "core/gpu/device_buffers.h"

#include <algorithm>
#include <cstring>

#include "core/base/embedded.h"
#include "core/document/built_in.h"
#include "core/gpu/protocol.h"

namespace gridlens {
namespace {

/// One message holds at most this much data, so that Stop is heard between two.
constexpr Count transfer_bytes = Count{1} << 22;
constexpr const char* tally_buffer = "mismatch tally";

/// As `Tally` in `resources/kernels/support.cu`.
struct DeviceTally {
  Count wrong;
  Count first_complement;
};

class DownloadedBytes final : public Contents {
 public:
  explicit DownloadedBytes(std::string bytes) : bytes_(std::move(bytes)) {}

  void read(Count offset, std::span<std::byte> into) const override {
    std::memcpy(into.data(), bytes_.data() + offset, into.size());
  }

 private:
  std::string bytes_;
};

}  // namespace

Count allocated_bytes(const PlannedBuffer& buffer) {
  return (Checked(allocation_for(buffer).elements) * buffer.type.bytes).saturated();
}

DeviceBuffers::~DeviceBuffers() { std::ignore = worker_.request({{"op", "release"}}, stop_); }

Result<> DeviceBuffers::call_support(const std::string& entry, const ElementType& type,
                                     Json arguments) {
  const CompileJob job{.path = "support.cu",
                       .source = std::string(embedded_text("kernels/support.cu")),
                       .headers = built_in_headers(),
                       .defines = type_defines("SCALAR", type),
                       .entries = {"fill", "fill_below", "fill_iota", "fill_with", "compare"},
                       .capability = gpu_.architecture.capability};
  ASSIGN_OR_RETURN(const auto binary, compiler_.compile(job, stop_));
  RETURN_IF_ERROR(worker_.request(
      {{"op", "load"}, {"module", "support"}, {"cubin", binary->cubin_hex}}, stop_));
  const auto place = std::ranges::find(job.entries, entry) - job.entries.begin();
  const Json call{{"module", "support"},
                  {"symbol", binary->entries.at(place).symbol},
                  {"grid", {gpu_.sm_count * 16, 1, 1}},
                  {"block", {256, 1, 1}},
                  {"arguments", std::move(arguments)}};
  RETURN_IF_ERROR(worker_.request({{"op", "launch"}, {"calls", Json::array({call})}}, stop_));
  return {};
}

Result<> DeviceBuffers::allocate(const std::string& name, Count bytes, unsigned char byte) {
  RETURN_IF_ERROR(worker_.request(
      {{"op", "allocate"}, {"buffer", name}, {"bytes", bytes}, {"byte", byte}}, stop_));
  return {};
}

Result<> DeviceBuffers::create(const std::string& name, const PlannedBuffer& buffer) {
  const BufferFill& fill = buffer.fill;
  const Count bytes = allocated_bytes(buffer);
  if (fill.kind == BufferFill::Kind::File) {
    ASSIGN_OR_RETURN(const SharedContents contents, contents_of(fill, buffer.type));
    return upload(name, *contents, bytes);
  }
  const char first_byte = fill.element.empty() ? '\0' : fill.element.front();
  RETURN_IF_ERROR(allocate(name, bytes, static_cast<unsigned char>(first_byte)));

  const Json data = pointer_argument(name);
  const Json elements = value_argument(allocation_for(buffer).elements);
  const Json seed = value_argument(fill.seed);
  if (fill.kind == BufferFill::Kind::Iota)
    return call_support("fill_iota", buffer.type, {data, elements});
  if (fill.kind == BufferFill::Kind::Random && fill.below > 0)
    return call_support("fill_below", buffer.type,
                        {data, elements, seed, value_argument(fill.below)});
  if (fill.kind == BufferFill::Kind::Random)
    return call_support("fill", buffer.type, {data, elements, seed});
  if (fill.element.find_first_not_of(first_byte) == std::string::npos) return {};
  return call_support("fill_with", buffer.type, {data, elements, bytes_argument(fill.element)});
}

Result<> DeviceBuffers::upload(const std::string& name, const Contents& contents, Count bytes) {
  RETURN_IF_ERROR(allocate(name, bytes));
  for (Count offset = 0; offset < bytes; offset += transfer_bytes) {
    std::string part(std::min(transfer_bytes, bytes - offset), '\0');
    contents.read(offset, std::as_writable_bytes(std::span(part)));
    RETURN_IF_ERROR(worker_.request(
        {{"op", "write"}, {"buffer", name}, {"offset", offset}, {"bytes", to_hex(part)}}, stop_));
  }
  return {};
}

Result<> DeviceBuffers::duplicate(const std::string& name, const std::string& of, Count bytes) {
  RETURN_IF_ERROR(allocate(name, bytes));
  return copy(name, of, bytes);
}

Result<> DeviceBuffers::copy(const std::string& to, const std::string& from, Count bytes) {
  RETURN_IF_ERROR(
      worker_.request({{"op", "copy"}, {"to", to}, {"from", from}, {"bytes", bytes}}, stop_));
  return {};
}

Result<SharedContents> DeviceBuffers::download(const std::string& name, Count bytes) {
  std::string all;
  for (Count offset = 0; offset < bytes; offset += transfer_bytes) {
    const Count size = std::min(transfer_bytes, bytes - offset);
    ASSIGN_OR_RETURN(
        const Json reply,
        worker_.request({{"op", "read"}, {"buffer", name}, {"offset", offset}, {"bytes", size}},
                        stop_));
    all += from_hex(reply.at("bytes").get<std::string>());
    if (std::ssize(all) != offset + size) return unavailable("The worker's answer is cut short.");
  }
  return std::make_shared<const DownloadedBytes>(std::move(all));
}

Result<Difference> DeviceBuffers::compare(const std::string& actual, const std::string& expected,
                                          const PlannedBuffer& buffer, double tolerance) {
  RETURN_IF_ERROR(allocate(tally_buffer, sizeof(DeviceTally)));
  RETURN_IF_ERROR(call_support("compare", buffer.type,
                               {pointer_argument(actual), pointer_argument(expected),
                                value_argument(allocation_for(buffer).elements),
                                value_argument(tolerance), pointer_argument(tally_buffer)}));
  ASSIGN_OR_RETURN(const SharedContents bytes, download(tally_buffer, sizeof(DeviceTally)));
  DeviceTally tally{};
  bytes->read(0, std::as_writable_bytes(std::span(&tally, 1)));
  return Difference{tally.wrong, ~tally.first_complement};
}

}  // namespace gridlens
