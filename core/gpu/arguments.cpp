#include "core/gpu/arguments.h"

#include "core/gpu/protocol.h"

namespace gridlens {
namespace {

Json pointer_json(Count at, const std::string& buffer, Count offset) {
  return {{"at", at}, {"buffer", buffer}, {"offset", offset}};
}

}  // namespace

Json bytes_argument(std::string_view bytes) {
  return {{"bytes", to_hex(bytes)}, {"pointers", Json::array()}};
}

Json pointer_argument(const std::string& buffer) {
  Json argument = value_argument(std::uint64_t{0});
  argument["pointers"].push_back(pointer_json(0, buffer, 0));
  return argument;
}

Json kernel_arguments(std::span<const TraceArgument> arguments,
                      const std::function<std::string(std::size_t)>& name_of) {
  Json all = Json::array();
  for (const TraceArgument& argument : arguments) {
    Json json = bytes_argument(argument.bytes);
    for (const TraceArgument::Pointer& pointer : argument.pointers)
      json["pointers"].push_back(pointer_json(pointer.at, name_of(pointer.buffer), pointer.offset));
    all.push_back(std::move(json));
  }
  return all;
}

}  // namespace gridlens
