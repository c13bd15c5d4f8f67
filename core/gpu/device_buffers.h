#pragma once

#include <stop_token>

#include "core/gpu/arguments.h"
#include "core/gpu/compiler.h"
#include "core/gpu/worker.h"

namespace gridlens {

/// A kernel call in the worker's terms, with a launch that loops over any amount of work.
[[nodiscard]] Json looping_call(const Gpu& gpu, const std::string& module,
                                const std::string& symbol, Json arguments);

/// A plan's buffers on the GPU, with a second copy of each written one for the reference. They are
/// filled and compared where they live, and freed with this object.
class DeviceBuffers {
 public:
  DeviceBuffers(Worker& worker, Compiler& compiler, const Plan& plan, std::stop_token stop)
      : worker_(worker), compiler_(compiler), plan_(plan), stop_(std::move(stop)) {}
  DeviceBuffers(const DeviceBuffers&) = delete;
  DeviceBuffers& operator=(const DeviceBuffers&) = delete;
  ~DeviceBuffers();

  [[nodiscard]] Result<> create(const std::vector<Buffer>& inputs, bool with_expected,
                                Count free_bytes);

  /// Says what differs between the written buffers and the reference's; empty if nothing does.
  [[nodiscard]] Result<std::string> mismatch(bool exact);

 private:
  /// Calls an entry of `support.cu`, compiled for the buffer's type.
  Result<> call_support(std::size_t entry, const PlannedBuffer& buffer, Json arguments);
  Result<> fill(const std::string& name, const PlannedBuffer& buffer, const std::string& how,
                Count seed);

  Worker& worker_;
  Compiler& compiler_;
  const Plan& plan_;
  std::stop_token stop_;
};

}  // namespace gridlens
