#pragma once

#include "core/machine/barriers.h"
#include "core/machine/device.h"
#include "core/machine/report.h"
#include "core/machine/warp.h"

namespace gridlens::machine {

class Recorder;

/// Thrown when a fault leaves the rest of the launch meaningless.
struct Abort : std::exception {};
/// Thrown when the user stops the trace, or another thread has given it up.
struct Interruption : std::exception {};
/// Thrown when a block of a sample cannot go on for want of the blocks that were left out.
struct Incomplete : std::exception {};

struct SharedArray {
  struct Cell {
    Stamp write;
    Readers readers;
  };

  std::vector<std::byte> bytes;
  std::vector<Cell> cells;
  std::vector<Word> taints;  ///< For each cell, as in a warp's; empty until one is tainted.
};

/// An `mbarrier` object.
struct PhaseBarrier {
  Count expected = 0;
  Count pending = 0;
  Count transactions = 0;
  Word phase = 0;
  Knowledge arriving;
  Knowledge completed;
};

/// Runs one block at a time. Each warp runs until it must wait, in order, so a run repeats.
class Block {
 public:
  explicit Block(Device& shared_by_all) : device(shared_by_all), program(device.program) {}
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;
  ~Block() { device.budget.give_back(charged_); }

  void start(Ordinal ordinal, Report& into, Recorder* observer);
  /// False if it has stopped short because all its threads wait on memory. It may be run again.
  [[nodiscard]] bool run();

  [[nodiscard]] Count index() const { return index_; }
  [[nodiscard]] Count steps() const { return steps_; }
  /// In its last run it looked at what other blocks may write, and changed nothing that they see.
  [[nodiscard]] bool only_watched() const { return global_polls_ > 0 && !changed_global_; }
  /// Reports that it does not end. It returns, with no thread left, only if that is for want of
  /// blocks that are not traced.
  void give_up(const std::string& detail);

  // What follows is for the instructions.

  [[nodiscard]] Step step_for(Warp& warp, Path& path) {
    return {*this, warp, path, &warp.registers[path.frame.first_register],
            program.constants.data()};
  }
  /// For finishing the op in which the path waits.
  [[nodiscard]] Step waiting_step(Warp& warp, Path& path) {
    Step step = step_for(warp, path);
    step.op = &program.ops[path.pc - 1];
    step.lanes = path.lanes;
    return step;
  }
  /// Makes room for the path's frame.
  void enter(Warp& warp, const Path& path);
  void take_step() {
    if (++steps_ > next_check_) check_limits();
  }
  void note_progress() { idle_rounds_ = 0; }
  /// Lets the path run again unless it sees what it saw the last time that it ran this op.
  void poll(Step& step, Word digest);

  [[nodiscard]] Fault::Party party(const Warp& warp, const Path& path, Mask lanes) const;
  [[nodiscard]] Fault::Party party(const Stamp& stamp) const;
  void report_fault(const Fault& fault);
  [[noreturn]] void abort(const Step& step, Fault::Kind kind, std::string detail);
  /// The step has read what another block may write.
  void note_global_poll(Step& step);
  void note_global_change() {
    changed_global_ = true;
    global_polls_ = 0;
  }

  Device& device;
  const Program& program;
  Report* report = nullptr;
  Recorder* recorder = nullptr;
  std::vector<Warp> warps;
  Ordering ordering;
  Barriers barriers;
  std::vector<SharedArray> shared;  ///< For each of the program's arrays.
  std::unordered_map<Word, PhaseBarrier> phase_barriers;
  Publications publications;  ///< In shared memory.
  bool tainted = false;       ///< A thread has read unwritten memory.

 private:
  void charge(Count bytes);
  void start_warp(Warp& warp, unsigned number, Count threads);
  void start_shared_memory();
  /// False if none of its lanes could run.
  bool run_warp(Warp& warp);
  void run_path(Warp& warp, Path& path, Pc until);
  void check_limits();
  void break_deadlock();
  void end_after(const Fault& fault);

  Count index_ = 0;
  Count steps_ = 0;
  Count next_check_ = 0;
  Count idle_rounds_ = 0;
  Count global_polls_ = 0;  ///< Since it last changed global memory, in this run.
  bool changed_global_ = false;
  Count charged_ = 0;
  bool dependent_ = false;
  bool incomplete_ = false;
};

}  // namespace gridlens::machine
