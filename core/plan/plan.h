#pragma once

#include <memory>
#include <optional>
#include <span>

#include "core/findings/finding.h"
#include "core/launch/mapping.h"
#include "core/memory/shared_tile.h"
#include "core/occupancy/occupancy.h"
#include "core/plan/arguments.h"
#include "core/plan/block_work.h"
#include "core/plan/buffers.h"
#include "core/tiling/staging.h"

namespace gridlens {

/// What the compiler reports for one kernel.
struct KernelResources {
  Count registers = 32;
  Count static_shared = 0;
  Count barriers = 1;
  Count spill_bytes = 0;
  std::optional<Count> most_threads;   ///< From `__launch_bounds__` or `.maxntid`.
  std::optional<Dim3> required_block;  ///< From `.reqntid`.
  bool registers_known = true;         ///< PTX gets its registers only when a driver loads it.

  friend bool operator==(const KernelResources&, const KernelResources&) = default;
};

/// Everything that follows from one launch of a document on one GPU.
struct Plan {
  std::size_t launch = 0;  ///< Its place in the document.
  Launch inputs;
  Gpu gpu;
  bool has_kernel = false;
  bool own_kernel = false;  ///< It has no mapping, and its arguments declare the buffers.
  Names names;              ///< The document's own, and those that planning defines.
  Names typed_names;        ///< The first kind alone.
  std::vector<Reading> readings;
  /// Empty without a shape. For an own kernel they are those that this launch and the ones before
  /// it declare, in order, so a later launch's list starts with an earlier one's.
  std::vector<PlannedBuffer> buffers;
  std::vector<PlannedArgument> arguments;
  Axes shape;  ///< The document's; empty if it has none.
  /// The id of the built-in kernel that `inputs.reference` names; empty if it names no built-in.
  std::string built_in_reference;

  std::optional<NdRange> typed_range;
  BlockWork work;
  Dim3 grid;
  Dim3 grid_limit;
  bool grid_typed = false;
  bool folded = false;        ///< A tiled grid that is read by linear block index.
  bool row_per_warp = false;  ///< In the row mapping.
  Count needed_blocks = 0;    ///< For one pass over the tensor.
  Count total_threads = 0;
  int index_bits = 32;
  /// Null without a tensor, or if the launch is empty or its tile has no split.
  std::shared_ptr<const Mapping> mapping;

  std::optional<MatrixProduct> product;
  std::optional<Stencil> stencil;
  SharedTile shared_tile;

  std::optional<KernelResources> compiled;
  Usage usage;
  Occupancy occupancy;
  std::optional<Waves> waves;
  Count scratch_bytes = 0;

  Findings findings;

  /// The first, which the mapping lies over if there is one; null without buffers.
  [[nodiscard]] const Tensor* tensor() const {
    return buffers.empty() ? nullptr : &buffers.front().tensor;
  }
  /// Threads with no element at all.
  [[nodiscard]] std::optional<Count> idle_threads() const;
  /// Whether the launch has this slot.
  [[nodiscard]] bool holds(const Slot& slot) const;
};

/// A grid-stride launch takes at most this many waves, so that the last one is a small part of it.
inline constexpr Count grid_stride_waves = 4;

/// Takes time that does not depend on the tensor's size, and never waits for a compiler.
[[nodiscard]] Result<Plan> make_plan(const Document& document, const Gpu& gpu,
                                     std::size_t launch = 0,
                                     const std::optional<KernelResources>& compiled = {});

/// The same without findings, for trying many launches quickly.
[[nodiscard]] Result<Plan> draft_plan(const Document& document, const Gpu& gpu,
                                      std::size_t launch = 0,
                                      const std::optional<KernelResources>& compiled = {});

/// Where the register count comes from: "compiler", "typed" or "default".
[[nodiscard]] std::string_view register_source(const Plan& plan);

/// The GPU that a document names. With no name it is the first attached one, or else the default.
[[nodiscard]] Result<Gpu> gpu_for(const Document& document, std::span<const Gpu> attached = {});

}  // namespace gridlens
