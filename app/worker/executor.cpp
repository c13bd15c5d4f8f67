#include "app/worker/executor.h"

#include <bit>

#include "app/worker/printed.h"
#include "core/gpu/protocol.h"

namespace gridlens::worker {
namespace {

DevicePointer address_of(const Driver::Handle& memory) {
  return std::bit_cast<DevicePointer>(memory.get());
}

std::string text_at(const Json& object, const char* key) {
  return object.at(key).get<std::string>();
}

constexpr void* default_stream = nullptr;

}  // namespace

Json Executor::serve(const Json& request) {
  static const std::map<std::string, Json (Executor::*)(const Json&)> operations{
      {"open", &Executor::open},         {"load", &Executor::load},
      {"allocate", &Executor::allocate}, {"read", &Executor::read},
      {"launch", &Executor::launch},     {"time", &Executor::time},
      {"write", &Executor::write},       {"copy", &Executor::copy},
      {"variable", &Executor::variable}, {"release", &Executor::release}};
  const auto operation = operations.find(text_at(request, "op"));
  if (operation == operations.end()) throw std::runtime_error("The worker has no such operation.");
  return (this->*operation->second)(request);
}

Json Executor::open(const Json& request) {
  int device = 0;
  void* context = nullptr;
  driver_.call("cuDeviceGet", &device, request.at("device").get<int>());
  driver_.call("cuDevicePrimaryCtxRetain", &context, device);
  driver_.call("cuCtxSetCurrent", context);
  std::size_t free_bytes = 0;
  std::size_t total_bytes = 0;
  driver_.call("cuMemGetInfo_v2", &free_bytes, &total_bytes);
  return {{"free_bytes", free_bytes}};
}

Json Executor::load(const Json& request) {
  modules_[text_at(request, "module")] = driver_.load(from_hex(text_at(request, "cubin")));
  return Json::object();
}

Driver::Handle Executor::device_memory(std::size_t bytes) const {
  void* memory = nullptr;
  driver_.call("cuMemAlloc_v2", &memory, std::max<std::size_t>(bytes, 1));
  return driver_.own(memory, "cuMemFree_v2");
}

Driver::Handle Executor::event() const {
  void* handle = nullptr;
  driver_.call("cuEventCreate", &handle, 0U);
  return driver_.own(handle, "cuEventDestroy_v2");
}

Json Executor::allocate(const Json& request) {
  const auto bytes = request.at("bytes").get<std::size_t>();
  Driver::Handle& buffer = buffers_[text_at(request, "buffer")];
  buffer.reset();
  buffer = device_memory(bytes);
  driver_.call("cuMemsetD8_v2", address_of(buffer), request.at("byte").get<unsigned char>(), bytes);
  return Json::object();
}

Json Executor::variable(const Json& request) {
  const Driver::Handle& module = modules_.at(text_at(request, "module"));
  const auto [address, bytes] = driver_.variable(module, text_at(request, "symbol"));
  // The module owns this memory, so the handle keeps the module alive.
  if (bytes > 0) buffers_[text_at(request, "buffer")] = Driver::Handle(module, address);
  return {{"bytes", bytes}};
}

DevicePointer Executor::place(const Json& object) const {
  return address_of(buffers_.at(text_at(object, "buffer"))) +
         object.at("offset").get<DevicePointer>();
}

Json Executor::read(const Json& request) {
  std::string bytes(request.at("bytes").get<std::size_t>(), '\0');
  driver_.call("cuMemcpyDtoH_v2", bytes.data(), place(request), bytes.size());
  return {{"bytes", to_hex(bytes)}};
}

Json Executor::write(const Json& request) {
  const std::string bytes = from_hex(text_at(request, "bytes"));
  driver_.call("cuMemcpyHtoD_v2", place(request), bytes.data(), bytes.size());
  return Json::object();
}

Json Executor::copy(const Json& request) {
  driver_.call("cuMemcpyDtoD_v2", address_of(buffers_.at(text_at(request, "to"))),
               address_of(buffers_.at(text_at(request, "from"))),
               request.at("bytes").get<std::size_t>());
  return Json::object();
}

std::string Executor::argument_bytes(const Json& argument) const {
  std::string bytes = from_hex(text_at(argument, "bytes"));
  for (const Json& pointer : argument.at("pointers")) {
    const auto address = std::bit_cast<std::array<char, sizeof(DevicePointer)>>(place(pointer));
    bytes.replace(pointer.at("at").get<std::size_t>(), address.size(), address.data(),
                  address.size());
  }
  return bytes;
}

std::vector<Executor::Call> Executor::prepare(const Json& calls) const {
  std::vector<Call> prepared;
  for (const Json& json : calls) {
    Call call{.grid = json.at("grid"),
              .block = json.at("block"),
              .shared = json.value("shared", 0U),
              .cooperative = json.value("cooperative", false)};
    driver_.call("cuModuleGetFunction", &call.function, modules_.at(text_at(json, "module")).get(),
                 text_at(json, "symbol").c_str());
    if (json.value("opt_in", false)) {
      driver_.call("cuFuncSetAttribute", call.function, function_max_dynamic_shared,
                   static_cast<int>(call.shared));
    }
    if (const int carveout = json.value("carveout", -1); carveout >= 0) {
      driver_.call("cuFuncSetAttribute", call.function, function_carveout, carveout);
    }
    for (const Json& argument : json.at("arguments"))
      call.arguments.push_back(argument_bytes(argument));
    prepared.push_back(std::move(call));
  }
  return prepared;
}

void Executor::enqueue(std::vector<Call>& calls) const {
  for (Call& call : calls) {
    std::vector<void*> arguments;
    arguments.reserve(call.arguments.size());
    for (std::string& bytes : call.arguments) arguments.push_back(bytes.data());
    const auto launch_by = [&](const char* function, auto... extra) {
      driver_.call(function, call.function, call.grid[0], call.grid[1], call.grid[2], call.block[0],
                   call.block[1], call.block[2], call.shared, default_stream, arguments.data(),
                   extra...);
    };
    if (call.cooperative)
      launch_by("cuLaunchCooperativeKernel");
    else
      launch_by("cuLaunchKernel", static_cast<void**>(nullptr));
  }
}

Json Executor::launch(const Json& request) {
  std::vector<Call> calls = prepare(request.at("calls"));
  enqueue(calls);
  driver_.synchronize();
  return {{"printed", take_printed()}};
}

Json Executor::time(const Json& request) {
  std::vector<Call> calls = prepare(request.at("calls"));
  const auto flush_bytes = request.at("flush_bytes").get<std::size_t>();
  const Driver::Handle flush = device_memory(flush_bytes);
  const Driver::Handle start = event();
  const Driver::Handle end = event();
  std::vector<double> microseconds(request.at("samples").get<std::size_t>());
  for (double& sample : microseconds) {
    for (const Json& restored : request.at("restore")) copy(restored);
    // The flush empties L2, and keeps the GPU busy while the launch is being queued.
    driver_.call("cuMemsetD8Async", address_of(flush), static_cast<unsigned char>(0), flush_bytes,
                 default_stream);
    driver_.call("cuEventRecord", start.get(), default_stream);
    enqueue(calls);
    driver_.call("cuEventRecord", end.get(), default_stream);
    driver_.synchronize();
    std::ignore = take_printed();
    float milliseconds = 0;
    driver_.call("cuEventElapsedTime", &milliseconds, start.get(), end.get());
    sample = 1e3 * milliseconds;
  }
  return {{"microseconds", microseconds}};
}

Json Executor::release(const Json& /*request*/) {
  buffers_.clear();
  modules_.clear();
  return Json::object();
}

}  // namespace gridlens::worker
