#pragma once

#include <string>

namespace gridlens::worker {

/// The driver writes a kernel's `printf` to standard output, where it would run into the messages.
/// This sends standard output to a file in memory, and gives a descriptor for the messages.
[[nodiscard]] int divert_standard_output();

/// What was printed since the last call.
[[nodiscard]] std::string take_printed();

}  // namespace gridlens::worker
