#include "core/machine/device.h"

namespace gridlens::machine {

Watch Watch::first_guess(const Program& program) {
  Watch watch;
  for (const Array& array : program.arrays) {
    const auto scalar_bytes = static_cast<Word>(array.type.bytes / array.type.components);
    watch.arrays.push_back({.cell_bits = std::min(std::countr_zero(scalar_bytes), 2)});
  }
  return watch;
}

void Restart::teach(Watch& old) const {
  if (!array) {
    old.ordered = true;
    return;
  }
  Watch::OfArray& known = old.arrays[*array];
  known = {std::min(known.cell_bits, watch.cell_bits), std::max(known.use, watch.use)};
}

Device::Device(const TraceJob& launch, const Program& decoded, Watch watching, BlockList traced,
               TraceOptions limits, std::stop_token stopper)
    : job(launch),
      program(decoded),
      watch(std::move(watching)),
      blocks(std::move(traced)),
      options(limits),
      stop(std::move(stopper)),
      budget(limits.max_memory) {
  for (const Array& array : program.arrays) {
    Storage& added = storage.emplace_back(array, watch.arrays[storage.size()], budget);
    if (options.footprints && array.number && array.space != StateSpace::Shared)
      added.footprint = std::make_shared<ElementUses>(array, blocks);
  }
}

std::vector<TracedArray> Device::traced_arrays() {
  std::vector<TracedArray> traced;
  for (const Array& array : program.arrays) {
    if (!array.number) continue;
    Storage& stored = storage[program.index_of(array)];
    traced.push_back({.name = array.name,
                      .space = array.space,
                      .type = array.type,
                      .lengths = array.lengths,
                      .read = stored.read,
                      .written = stored.written,
                      .footprint = stored.footprint});
    if (stored.footprint) stored.footprint->finish();
    if (array.space != StateSpace::Shared) stored.pages.finish(traced.back());
  }
  return traced;
}

}  // namespace gridlens::machine
