#pragma once

#include <functional>
#include <string>

namespace gridlens::app {

/// Runs the command in the arguments and gives its exit status. With no command it calls
/// `open_window` with the file to open, if any.
int run_command_line(int argc, char** argv,
                     const std::function<int(const std::string&)>& open_window);

}  // namespace gridlens::app
