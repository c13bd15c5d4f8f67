#pragma once

#include <map>

#include "core/machine/ordering.h"
#include "core/machine/warp.h"

namespace gridlens::machine {

/// The sixteen barriers of a block. They count whole warps, and wait for no thread that has exited.
class Barriers {
 public:
  static constexpr unsigned count = 16;
  /// The detail of a fault in which the absent thread has run on to the kernel's end.
  static constexpr const char* going_round = "goes past it";

  struct Arrival {
    unsigned barrier = 0;
    Count threads = 0;  ///< 0 for all of the block.
    bool waits = true;
    bool aligned = false;  ///< All threads must come by the same instruction.
    Mask votes = 0;        ///< For `bar.red`.
  };
  /// The outcome of a `bar.red`, for its `finish`.
  struct Votes {
    Count yes = 0;
    Count cast = 0;
  };

  void start(std::size_t warps);
  void arrive(Step& step, const Arrival& arrival);
  /// The step's lanes have just left the warp's live ones.
  void exited(const Step& step);
  /// For when every live thread waits at a barrier that cannot open.
  [[nodiscard]] Fault deadlock(const Block& block) const;

  [[nodiscard]] const Votes& last_votes() const { return last_votes_; }

 private:
  struct Barrier {
    Count threads = 0;
    std::array<Mask, max_block_warps> partial{};  ///< Lanes whose warp has not all come.
    Mask complete_warps = 0;
    Count arrivals = 0;
    Knowledge knowledge;
    Votes votes;
    std::optional<Pc> site;  ///< Where the first thread came, in the kernel's own code.
    const Op* op = nullptr;
    Fault::Party first;
  };
  struct Exit {
    Fault::Party party;
    Count threads = 0;
  };

  void advance(Block& block, unsigned number, const Warp& warp);
  void open(Block& block, unsigned number);
  void check_exits(Block& block, Pc site, const Fault::Party& waiting);

  std::array<Barrier, count> barriers_;
  Mask in_use_ = 0;
  Mask live_warps_ = 0;
  Votes last_votes_;
  std::map<Pc, Exit> exits_;  ///< Since the last barrier of the whole block.
  std::map<std::pair<Pc, Pc>, bool> bypasses_;
};

}  // namespace gridlens::machine
