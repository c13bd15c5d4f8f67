#include "core/gpu/worker.h"

#include <fmt/format.h>

#include "core/gpu/protocol.h"

namespace gridlens {

Result<Json> Worker::receive(std::string input, const char* key, const std::stop_token& stop) {
  for (;; input.clear()) {
    const auto line = process_->exchange(input, stop);
    if (!line) {
      process_.reset();
      return std::unexpected(line.error());
    }
    Json message = Json::parse(*line, nullptr, false);
    if (message.is_object() && message.contains(key)) return message;
  }
}

Result<Json> Worker::greet(const std::stop_token& stop) {
  if (process_ && process_->running()) return greeting_;
  ASSIGN_OR_RETURN(process_, ChildProcess::start(arguments_));
  ASSIGN_OR_RETURN(greeting_, receive("", greeting_key, stop));
  if (greeting_[greeting_key] == protocol_version && !greeting_.contains("error")) return greeting_;
  process_.reset();
  if (greeting_[greeting_key] == protocol_version)
    return unavailable(greeting_["error"].get<std::string>());
  return unavailable(
      fmt::format("The worker speaks protocol {}, and this gridlens speaks {}. Use the "
                  "gridlens-worker that came with it.",
                  json_text(greeting_[greeting_key]), protocol_version));
}

Result<Json> Worker::request(const Json& message, const std::stop_token& stop) {
  if (!process_) return unavailable("The worker is not running.");
  ASSIGN_OR_RETURN(Json reply, receive(json_text(message) + "\n", "ok", stop));
  if (reply["ok"] == true) return reply;
  if (reply["bad_input"] == true) return bad_input(reply.value("error", ""));
  // After a fault the driver fails every later call of that process.
  const bool fault = reply["fault"] == true;
  if (fault) process_.reset();
  return std::unexpected(Error{fault ? Error::Kind::KernelFault : Error::Kind::Unavailable,
                               reply.value("error", "The worker failed.")});
}

}  // namespace gridlens
