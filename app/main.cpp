#include "app/commands/command_line.h"
#include "app/commands/request.h"
namespace gridlens::app {
Result<ExitStatus> export_command(const Request&) { return Done; }
}  // namespace gridlens::app
int main(int argc, char** argv) {
  return gridlens::app::run_command_line(argc, argv, [](const std::string&) { return 0; });
}
