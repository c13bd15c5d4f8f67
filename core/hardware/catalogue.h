#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "core/base/result.h"
#include "core/hardware/gpu.h"

namespace gridlens {

inline constexpr std::string_view default_gpu = "h100-sxm";

[[nodiscard]] std::span<const Architecture> known_architectures();
[[nodiscard]] std::span<const Gpu> known_gpus();

/// Takes an alias, a name, a family (`h100`) or a compute capability (`sm_86`, `8.6`). A family or
/// a capability stands for its first model in the table.
[[nodiscard]] Result<Gpu> find_gpu(std::string_view name);

/// The short name, or the alias where several models share that name.
[[nodiscard]] std::string display_name(const Gpu& gpu);

/// The number in `local` or `local:N`, which name an attached GPU.
[[nodiscard]] std::optional<std::size_t> local_index(std::string_view name);

/// What the tables know of an attached GPU, for its own attributes to override. A capability that
/// is not in the table starts from the newest one before it.
[[nodiscard]] Gpu table_entry_for(std::string_view name, int capability);

/// Whether every limit is in a range that the arithmetic can rely on. A description that comes
/// from a file or a worker must pass this.
[[nodiscard]] bool plausible(const Gpu& gpu);

}  // namespace gridlens
