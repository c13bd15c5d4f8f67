#pragma once

#include "app/worker/library.h"
#include "core/base/json.h"

namespace gridlens::worker {

/// Serves `compile` requests. It throws if there is no NVRTC.
class Nvrtc {
 public:
  Nvrtc();

  [[nodiscard]] Json greeting() const;
  [[nodiscard]] Json serve(const Json& request) const;

 private:
  template <class... Arguments>
  void call(const char* name, Arguments... arguments) const;
  [[nodiscard]] std::string output(void* program, const std::string& what) const;

  Library library_;
  int version_ = 0;
  bool has_headers_ = false;
  std::vector<std::string> standing_options_;
};

}  // namespace gridlens::worker
