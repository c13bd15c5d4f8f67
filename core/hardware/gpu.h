#pragma once

#include <string>
#include <vector>

#include "core/math/dim3.h"

namespace gridlens {

/// The limits that all GPUs of one compute capability share. Shared memory is in bytes.
struct Architecture {
  int capability = 0;  ///< 86 for compute capability 8.6.
  std::string name;
  Dim3 max_grid{max_int32, 65'535, 65'535};
  Dim3 max_block{1024, 1024, 64};
  Count max_threads_per_block = 0;
  Count max_threads_per_sm = 0;
  Count max_blocks_per_sm = 0;
  Count registers_per_sm = 0;
  Count registers_per_block = 0;
  Count max_registers_per_thread = 0;
  Count register_unit = 0;  ///< A warp's registers are allocated in multiples of this.
  Count partitions = 0;  ///< The register file is cut in this many parts, and a warp lies in one.
  Count shared_per_sm = 0;
  std::vector<Count> carveouts;  ///< The sizes that an SM's shared memory can take, ascending.
  Count shared_per_block = 0;
  Count shared_per_block_opt_in = 0;
  Count shared_reserved = 0;  ///< What the driver adds to each block.
  Count shared_unit = 0;
  Count barriers_per_sm = 0;  ///< 0 where barriers do not limit occupancy.

  friend bool operator==(const Architecture&, const Architecture&) = default;
};

/// A figure that is not known is 0, as for a compute capability with no model in the table.
struct Gpu {
  std::string name;
  std::string alias;
  Architecture architecture;
  Count sm_count = 0;
  Count memory_bytes = 0;
  Count l2_bytes = 0;
  double bandwidth_gb_s = 0;
  double fp32_tflops = 0;

  friend bool operator==(const Gpu&, const Gpu&) = default;
};

/// "8.6"
[[nodiscard]] inline std::string capability_text(int capability) {
  return std::to_string(capability / 10) + "." + std::to_string(capability % 10);
}

/// The name without its brand: "RTX 4090".
[[nodiscard]] inline std::string short_name(const Gpu& gpu) {
  return replaced(replaced(replaced(gpu.name, "NVIDIA ", ""), "GeForce ", ""), "Tesla ", "");
}

}  // namespace gridlens
