#include "core/machine/array_access.h"

#include <cstring>

#include "core/machine/block.h"
#include "core/machine/taint.h"

namespace gridlens::machine {
namespace {

/// Copies of a size that the compiler knows take no call.
void copy_bytes(std::byte* to, const std::byte* from, Count width) {
  if (width == 4) {
    std::memcpy(to, from, 4);
  } else {
    std::memcpy(to, from, width);
  }
}

bool update_lane(const Step& step, Transfer& transfer, unsigned lane, std::byte* memory,
                 bool in_shared) {
  const MemoryUse& use = step.op->memory;
  const Word compared = step.op->sources.size() > use.items ? step.op->sources.size() - 1 : 0;
  bool changes = false;
  for (unsigned item = 0; item < use.items; ++item) {
    std::byte* place = memory + std::size_t{item} * use.item_bytes;
    Word old = 0;
    std::memcpy(&old, place, use.item_bytes);
    std::memcpy(&transfer.bytes[lane][std::size_t{item} * use.item_bytes], &old, use.item_bytes);
    const Word fresh =
        use.combiners[in_shared ? 1 : 0](old, step.source(item)[lane], step.source(compared)[lane]);
    changes |= std::memcmp(place, &fresh, use.item_bytes) != 0;
    std::memcpy(place, &fresh, use.item_bytes);
  }
  return changes;
}

/// Checks the cells of one transfer, and reports the lanes that race.
class CellWatcher {
 public:
  CellWatcher(const Step& step, const Transfer& transfer, const Array& array)
      : step_(step),
        transfer_(transfer),
        array_(array),
        check_(step.block.program, step.block.ordering, step.op->memory),
        cell_bits_(step.block.device.watch.arrays[step.block.program.index_of(array)].cell_bits),
        first_(stamp_of(step, transfer)) {
    const int needed = std::countr_zero(static_cast<Word>(transfer.access.width));
    if (needed < cell_bits_) throw Restart(step.block.program.index_of(array), {needed});
  }

  [[nodiscard]] int cell_bits() const { return cell_bits_; }
  [[nodiscard]] const Stamp& first_stamp() const { return first_; }
  [[nodiscard]] Count cell_at(Count offset) const { return offset >> cell_bits_; }

  [[nodiscard]] Count cells() const { return transfer_.access.width >> cell_bits_; }

  void check(unsigned lane, Stamp& last_write, Readers* readers, bool changes) {
    const Stamp mine = first_.of_lane(lane);
    const Stamp rival = transfer_.action == Action::Read
                            ? check_.read(mine, last_write, *readers)
                            : check_.write(mine, last_write, readers, changes);
    if (rival.time != 0 && !has_lane(racing_, lane)) note(lane, rival);
  }

  /// Whether another block has touched the cell, and one of the two writes.
  [[nodiscard]] bool contested(const Stamp& last_write, const Readers* readers) const {
    const auto foreign = [&](const Stamp& stamp) {
      return stamp.time != 0 && stamp.block != first_.block;
    };
    return foreign(last_write) || (transfer_.action != Action::Read && readers != nullptr &&
                                   std::ranges::any_of(*readers, foreign));
  }

  void report() {
    if (fault_) step_.block.report_fault(*fault_);
  }

 private:
  void note(unsigned lane, const Stamp& rival) {
    const Block& block = step_.block;
    const auto kind = check_.kind_of_race(rival, first_.block, array_.space == StateSpace::Shared);
    if (!kind) return;
    racing_ |= bit(lane);
    if (fault_) {
      ++fault_->count;
      return;
    }
    Fault::Party other = block.party(rival);
    if (rival.is(Stamp::reads)) other.action = "reads";
    fault_ = Fault{.kind = *kind,
                   .party = block.party(step_.warp, step_.path, bit(lane)),
                   .other = other,
                   .array = array_.number,
                   .offset = transfer_.offset(lane, array_),
                   .width = transfer_.access.width,
                   .detail = rival.time == in_flight ? "cp.async" : ""};
    if (transfer_.action == Action::Read) fault_->party.action = "reads";
  }

  const Step& step_;
  const Transfer& transfer_;
  const Array& array_;
  RaceCheck check_;
  int cell_bits_;
  Stamp first_;  ///< Of lane 0.
  Mask racing_ = 0;
  std::optional<Fault> fault_;
};

/// A write leaves each item's taint in its cells. An item that is read is tainted only if all its
/// cells are, since copying a struct reads its padding too.
void follow_taint(const Step& step, Transfer& transfer, SharedArray& array, unsigned lane,
                  Count offset, const CellWatcher& watcher) {
  const Count width = transfer.access.width;
  const Count item_bytes =
      std::clamp<Count>(step.op->memory.item_bytes, ceil_div<Count>(width, max_items), width);
  for (Count byte = 0; byte < width; byte += item_bytes) {
    Word& own = transfer.taints.at(byte / item_bytes)[lane];
    const Count first = watcher.cell_at(offset + byte);
    const Count end = watcher.cell_at(offset + byte + item_bytes - 1) + 1;
    if (transfer.action == Action::Write) {
      if (array.taints.empty() && own != 0) array.taints.resize(array.cells.size());
      if (!array.taints.empty()) std::fill(&array.taints[first], &array.taints[end], own);
      continue;
    }
    Word taint = taint_for(step, lane, transfer.address(lane) + byte);
    for (Count cell = first; cell < end && taint != 0; ++cell) {
      if (array.cells[cell].write.time != 0) taint = array.taints.empty() ? 0 : array.taints[cell];
    }
    if (taint == 0) continue;
    if (!std::exchange(transfer.tainted, true)) transfer.taints = {};
    own = taint;
    step.block.tainted = true;
  }
}

/// Does the commonest access of all: a read of cells that were written before the last barrier,
/// which cannot race with that write. It gives the lanes whose cells are not like that.
Mask read_settled(Transfer& transfer, SharedArray& memory, Word base, Mask lanes,
                  const CellWatcher& watcher, Time floor) {
  // Copies of these stay in registers, whatever bytes the loop stores.
  const Stamp first = watcher.first_stamp();
  const int cell_bits = watcher.cell_bits();
  const Count width = transfer.access.width;
  const Count cells = watcher.cells();
  SharedArray::Cell* const all_cells = memory.cells.data();
  const std::byte* const bytes = memory.bytes.data();
  Mask others = 0;
  for (const unsigned lane : LanesOf(lanes)) {
    const Word offset = transfer.address(lane) - base;
    copy_bytes(transfer.bytes[lane].data(), bytes + offset, width);
    for (SharedArray::Cell& cell : std::span(all_cells + (offset >> cell_bits), cells)) {
      if (cell.write.time == 0 || cell.write.time >= floor) {
        others |= bit(lane);
        break;
      }
      remember(first.of_lane(lane), floor, cell.readers);
    }
  }
  return others;
}

/// An array that is only read needs no pages, and its readers no record.
bool watched(Device::Storage& storage, const Transfer& transfer, std::size_t array) {
  const bool writes = transfer.action != Action::Read;
  Watch::Use use = storage.use.load(std::memory_order_relaxed);
  if (use == Watch::Use::Unknown) {
    storage.use.compare_exchange_strong(use, writes ? Watch::Use::Written : Watch::Use::ReadOnly);
    use = storage.use;
  }
  if (writes && use == Watch::Use::ReadOnly) throw Restart(array, {.use = Watch::Use::Written});
  return use == Watch::Use::Written;
}

void read_initial(Transfer& transfer, const Array& array, Mask lanes) {
  const Count width = transfer.access.width;
  const Transfer::Bytes* last = nullptr;
  Word last_address = 0;
  for (const unsigned lane : LanesOf(lanes)) {
    Transfer::Bytes& bytes = transfer.bytes[lane];
    if (std::exchange(last_address, transfer.address(lane)) == transfer.address(lane)) {
      bytes = *last;
    } else {
      array.initial->read(transfer.offset(lane, array), std::span(bytes).first(width));
      last = &bytes;
    }
  }
}

}  // namespace

Stamp stamp_of(const Step& step, const Transfer& transfer) {
  const Ordering& ordering = step.block.ordering;
  return {ordering.block(), transfer.asynchronous ? in_flight : ordering.now(),
          step.warp.thread(0) | step.block.program.pc_of(*step.op) << Stamp::thread_bits |
              (transfer.action == Action::Read ? Stamp::reads : 0) |
              (step.op->memory.strong ? Stamp::strong : 0)};
}

bool move_lane(const Step& step, Transfer& transfer, unsigned lane, std::byte* memory,
               bool in_shared) {
  std::byte* own = transfer.bytes[lane].data();
  const Count width = transfer.access.width;
  if (transfer.action == Action::Update)
    return update_lane(step, transfer, lane, memory, in_shared);
  if (transfer.action == Action::Read) {
    copy_bytes(own, memory, width);
    return false;
  }
  const bool changes =
      (width == 4 ? std::memcmp(memory, own, 4) : std::memcmp(memory, own, width)) != 0;
  copy_bytes(memory, own, width);
  return changes;
}

void access_shared(const Step& step, Transfer& transfer, const Array& array, Mask lanes) {
  SharedArray& memory = step.block.shared[step.block.program.index_of(array)];
  CellWatcher watcher(step, transfer, array);
  if (transfer.action == Action::Read && !step.block.tainted)
    lanes = read_settled(transfer, memory, array.base, lanes, watcher, step.block.ordering.floor());
  for (const unsigned lane : LanesOf(lanes)) {
    const Count offset = transfer.offset(lane, array);
    const bool changes = move_lane(step, transfer, lane, &memory.bytes[offset], true);
    const auto cells = std::span(memory.cells).subspan(watcher.cell_at(offset), watcher.cells());
    const auto unwritten = [](const SharedArray::Cell& cell) { return cell.write.time == 0; };
    if (step.block.tainted ||
        (transfer.action != Action::Write && std::ranges::any_of(cells, unwritten)))
      follow_taint(step, transfer, memory, lane, offset, watcher);
    for (SharedArray::Cell& cell : cells) watcher.check(lane, cell.write, &cell.readers, changes);
  }
  watcher.report();
}

void access_global(const Step& step, Transfer& transfer, const Array& array, Mask lanes) {
  Device& device = step.block.device;
  const std::size_t index = device.program.index_of(array);
  Device::Storage& storage = device.storage[index];
  if (!watched(storage, transfer, index)) {
    read_initial(transfer, array, lanes);
    return;
  }
  CellWatcher watcher(step, transfer, array);
  PageCursor<GlobalArray::Page> cursor;
  const auto obtain = [&](Count number) -> GlobalArray::Page& {
    return storage.pages.page(number);
  };
  for (const unsigned lane : LanesOf(lanes)) {
    const Count offset = transfer.offset(lane, array);
    GlobalArray::Page& page = cursor.at(offset / GlobalArray::page_bytes, obtain);
    if (page.readers.empty() && (transfer.action != Action::Write || step.op->memory.strong))
      storage.pages.add_readers(page);
    const Count within = offset % GlobalArray::page_bytes;
    const bool changes = move_lane(step, transfer, lane, &page.bytes[within], false);
    if (changes) step.block.note_global_change();
    const Count first = watcher.cell_at(within);
    for (Count cell = first; cell < first + watcher.cells(); ++cell) {
      Readers* readers = page.readers.empty() ? nullptr : &page.readers[cell];
      if (!device.watch.ordered && watcher.contested(page.writes[cell], readers)) throw Restart();
      watcher.check(lane, page.writes[cell], readers, changes);
    }
  }
  watcher.report();
}

void land_copy(const Step& step, const PendingCopy& copy, Mask lanes) {
  Block& block = step.block;
  for (const unsigned lane : LanesOf(lanes)) {
    const Array* array = block.program.array_at(copy.addresses[lane]);
    if (array == nullptr) continue;
    const std::size_t index = block.program.index_of(*array);
    const int cell_bits = block.device.watch.arrays[index].cell_bits;
    auto& cells = block.shared[index].cells;
    const Word offset = copy.addresses[lane] - array->base;
    for (Word cell = offset >> cell_bits;
         cell < cells.size() && (cell << cell_bits) < offset + copy.bytes; ++cell) {
      Stamp& write = cells[cell].write;
      if (write.time == in_flight && write.thread() == step.warp.thread(lane))
        write.time = block.ordering.now();
    }
  }
}

}  // namespace gridlens::machine
