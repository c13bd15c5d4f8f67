#include "app/worker/printed.h"

#include <algorithm>
#include <cstdio>
#include <system_error>

#include <sys/mman.h>
#include <unistd.h>

namespace gridlens::worker {
namespace {

/// The driver's own buffer for `printf` is no larger.
constexpr off_t most_printed_bytes = off_t{8} << 20;

template <class T>
T unless_failed(T result) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), "The worker's output");
  return result;
}

}  // namespace

int divert_standard_output() {
  const int messages = unless_failed(dup(STDOUT_FILENO));
  const int file = unless_failed(memfd_create("printed", 0));
  unless_failed(dup2(file, STDOUT_FILENO));
  close(file);
  return messages;
}

std::string take_printed() {
  unless_failed(std::fflush(stdout));
  std::string text(std::min(unless_failed(lseek(STDOUT_FILENO, 0, SEEK_CUR)), most_printed_bytes),
                   '\0');
  text.resize(unless_failed(pread(STDOUT_FILENO, text.data(), text.size(), 0)));
  unless_failed(ftruncate(STDOUT_FILENO, 0));
  unless_failed(lseek(STDOUT_FILENO, 0, SEEK_SET));
  return text;
}

}  // namespace gridlens::worker
