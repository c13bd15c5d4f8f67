#include "core/machine/meetings.h"

#include "core/machine/block.h"

namespace gridlens::machine {
namespace {

/// The lanes that wait in the same kind of instruction as `path`, and for its lanes.
Mask lanes_come_for(const Program& program, const Warp& warp, const Path& path) {
  const Op& own = program.ops[path.pc - 1];
  Mask come = 0;
  for (const Path& other : warp.paths) {
    if (other.state != Path::State::AtLanes || (other.awaited & path.lanes) == 0) continue;
    const Op& op = program.ops[other.pc - 1];
    if (op.finish == own.finish && op.mode == own.mode) come |= other.lanes;
  }
  return come;
}

void report_absent_lanes(Block& block, const Warp& warp, const Path& path, Mask absent) {
  Fault fault{.kind = Fault::Kind::DivergentBarrier,
              .party = block.party(warp, path, path.lanes),
              .detail = "is in the mask of " + block.program.ops[path.pc - 1].instruction->name() +
                        ", but does not come",
              .count = std::popcount(absent)};
  for (const Path& other : warp.paths) {
    if ((other.lanes & absent) != 0) fault.other = block.party(warp, other, other.lanes & absent);
  }
  block.report_fault(fault);
}

}  // namespace

Mask members_in(const Step& step, std::size_t source) {
  Mask members = 0;
  for (const unsigned lane : LanesOf(step.lanes))
    members |= static_cast<Mask>(step.source(source)[lane]);
  return members;
}

void meet_lanes(Step& step, Mask members) { step.wait(Path::State::AtLanes, members | step.lanes); }

bool settle_lanes(Block& block, Warp& warp, bool forced) {
  // Who has come is decided for all before any goes on.
  std::array<Mask, lane_count + 1> come{};
  for (std::size_t i = 0; i < warp.paths.size(); ++i) {
    if (warp.paths[i].state == Path::State::AtLanes)
      come.at(i) = lanes_come_for(block.program, warp, warp.paths[i]);
  }
  bool settled = false;
  for (std::size_t i = 0; i < warp.paths.size(); ++i) {
    Path& path = warp.paths[i];
    const Mask absent = path.awaited & warp.live & ~come.at(i);
    if (come.at(i) == 0 || (absent != 0 && !forced)) continue;
    if (absent != 0) report_absent_lanes(block, warp, path, absent);
    path.awaited &= come.at(i);
    // Only `__syncwarp` promises to order memory, but lanes that have met are in step all the same.
    block.ordering.sync_lanes(warp.index, path.awaited, path.awaited == warp.live);
    Step step = block.waiting_step(warp, path);
    if (step.op->finish != nullptr) step.op->finish(step);
    step.wait(Path::State::Ready);
    settled = true;
  }
  return settled;
}

}  // namespace gridlens::machine
