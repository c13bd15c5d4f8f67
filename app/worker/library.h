#pragma once

#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include <dlfcn.h>
#include <link.h>

namespace gridlens::worker {

/// A shared library that stays loaded for the life of the process.
class Library {
 public:
  /// Loads the first of the candidates that loads.
  [[nodiscard]] static std::optional<Library> load(const std::vector<std::string>& candidates) {
    for (const std::string& candidate : candidates) {
      if (void* handle = dlopen(candidate.c_str(), RTLD_NOW)) return Library(handle);
    }
    return {};
  }

  /// Calls a function that returns a status, as all of CUDA's do. Nothing checks the arguments
  /// against its declaration, so each must have exactly the declared type.
  template <class... Arguments>
  int call(const char* name, Arguments... arguments) const {
    void* address = dlsym(handle_, name);
    if (address == nullptr)
      throw std::runtime_error(path().string() + " is too old: it has no " + name + ".");
    return reinterpret_cast<int (*)(Arguments...)>(address)(arguments...);
  }

  [[nodiscard]] std::filesystem::path path() const {
    link_map* entry = nullptr;
    dlinfo(handle_, RTLD_DI_LINKMAP, static_cast<void*>(&entry));
    return entry->l_name;
  }

 private:
  explicit Library(void* handle) : handle_(handle) {}

  void* handle_;
};

}  // namespace gridlens::worker
