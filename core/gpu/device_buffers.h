#pragma once

#include <stop_token>

#include "core/gpu/arguments.h"
#include "core/gpu/compiler.h"
#include "core/gpu/worker.h"

namespace gridlens {

[[nodiscard]] Count allocated_bytes(const PlannedBuffer& buffer);

/// The elements in which two buffers differ.
struct Difference {
  Count wrong = 0;
  Count first = 0;  ///< Counted from the start of the allocation.
};

/// Named memory on the GPU. It is filled and compared where it lives, and freed with this object,
/// as are the worker's modules.
class DeviceBuffers {
 public:
  DeviceBuffers(Worker& worker, Compiler& compiler, Gpu gpu, std::stop_token stop)
      : worker_(worker), compiler_(compiler), gpu_(std::move(gpu)), stop_(std::move(stop)) {}
  DeviceBuffers(const DeviceBuffers&) = delete;
  DeviceBuffers& operator=(const DeviceBuffers&) = delete;
  ~DeviceBuffers();

  /// Each of these makes the buffer `name`, in place of any that had that name.
  [[nodiscard]] Result<> create(const std::string& name, const PlannedBuffer& buffer);
  [[nodiscard]] Result<> upload(const std::string& name, const Contents& contents, Count bytes);
  [[nodiscard]] Result<> duplicate(const std::string& name, const std::string& of, Count bytes);

  [[nodiscard]] Result<> copy(const std::string& to, const std::string& from, Count bytes);
  [[nodiscard]] Result<SharedContents> download(const std::string& name, Count bytes);

  /// Both are laid out as `buffer`. Numbers agree by the same rule as in `compare_contents`.
  [[nodiscard]] Result<Difference> compare(const std::string& actual, const std::string& expected,
                                           const PlannedBuffer& buffer, double tolerance);

 private:
  Result<> allocate(const std::string& name, Count bytes, unsigned char byte = 0);
  /// Calls an entry of `support.cu`, compiled for this type.
  Result<> call_support(const std::string& entry, const ElementType& type, Json arguments);

  Worker& worker_;
  Compiler& compiler_;
  Gpu gpu_;
  std::stop_token stop_;
};

}  // namespace gridlens
