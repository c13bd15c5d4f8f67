#include <cstdio>
#include <iostream>
#include <string_view>
#include <thread>

#include <poll.h>
#include <unistd.h>

#include "app/worker/executor.h"
#include "app/worker/nvrtc.h"
#include "app/worker/printed.h"
#include "core/gpu/protocol.h"

namespace gridlens::worker {
namespace {

void send(int client, const Json& message) {
  if (dprintf(client, "%s\n", json_text(message).c_str()) < 0) _exit(0);
}

/// Ends the process when the client goes away, even while a kernel holds the main thread.
void exit_when_input_closes() {
  std::thread([] {
    pollfd input{STDIN_FILENO, POLLRDHUP, 0};
    while (poll(&input, 1, -1) < 1) {
    }
    _exit(0);
  }).detach();
}

template <class Service>
Json answer(Service& service, const std::string& line) try {
  Json reply = service.serve(Json::parse(line));
  reply["ok"] = true;
  return reply;
} catch (const KernelFault& fault) {
  return {{"ok", false}, {"error", fault.what()}, {"fault", true}};
} catch (const InvalidPtx& error) {
  return {{"ok", false}, {"error", error.what()}, {"bad_input", true}};
} catch (const std::exception& error) {
  return {{"ok", false}, {"error", error.what()}};
}

template <class Service>
int serve(int client) try {
  Service service;
  Json greeting{{greeting_key, protocol_version}};
  greeting.update(service.greeting());
  send(client, greeting);
  exit_when_input_closes();
  std::ios::sync_with_stdio(false);  // Otherwise megabytes of data are read a character at a time.
  for (std::string line; std::getline(std::cin, line);) send(client, answer(service, line));
  return 0;
} catch (const std::exception& error) {
  send(client, {{greeting_key, protocol_version}, {"error", error.what()}});
  return 3;
}

}  // namespace
}  // namespace gridlens::worker

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): only if memory runs out.
  using namespace gridlens::worker;
  const std::string_view option = argc == 2 ? argv[1] : "";
  if (argc == 1) return serve<Executor>(divert_standard_output());
  if (option == "--compile") return serve<Nvrtc>(STDOUT_FILENO);
  (option == "--help" ? std::cout : std::cerr)
      << "gridlens starts this program to run kernels or, with --compile, to compile them.\n"
         "It reads and writes lines of JSON.\n";
  return option == "--help" ? 0 : 2;
}
