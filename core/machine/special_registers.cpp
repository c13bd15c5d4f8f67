#include "core/machine/block.h"
#include "core/machine/decoder.h"

namespace gridlens::machine {
namespace {

/// The tracer has no SMs. It answers as a GPU with this many would, dealing blocks out in turn.
constexpr Count nominal_sms = 132;
constexpr Count warps_per_sm = 64;
constexpr Count grid_workspace_bytes = 64;

/// The op's mode is the axis.
template <Dim3 (*Get)(const Step&)>
void read_axis(Step& step) {
  step.set_all(0, Get(step).axes()[step.op->mode]);
}

template <Count (*Get)(const Step&)>
void read_uniform(Step& step) {
  step.set_all(0, Get(step));
}

template <Mask (*Get)(unsigned)>
void read_by_lane(Step& step) {
  step.set_each(0, Get);
}

void read_thread_index(Step& step) {
  const Dim3 block = step.block.device.job.block;
  const auto period = static_cast<unsigned>(block.axes()[step.op->mode]);
  const auto run =
      static_cast<unsigned>(std::array{Count{1}, block.x, block.x * block.y}[step.op->mode]);
  // Counting up spares a division in each lane.
  unsigned within = step.warp.thread(0) % run;
  unsigned index = step.warp.thread(0) / run % period;
  Lanes indices{};
  for (Word& own : indices) {
    own = index;
    if (++within < run) continue;
    within = 0;
    if (++index == period) index = 0;
  }
  step.set_each(0, [&](unsigned lane) { return indices[lane]; });
}

Dim3 block_extent(const Step& step) { return step.block.device.job.block; }
Dim3 grid_extent(const Step& step) { return step.block.device.job.grid; }
Dim3 block_index(const Step& step) { return grid_extent(step).index_of(step.block.index()); }
Count elapsed(const Step& step) { return step.block.steps(); }
Count dynamic_shared(const Step& step) { return step.block.device.job.dynamic_shared; }
Count total_shared(const Step& step) {
  return dynamic_shared(step) + step.block.program.static_shared;
}
Count warp_index(const Step& step) { return step.warp.index; }
Count sm_index(const Step& step) { return step.block.index() % nominal_sms; }
Mask lane_index(unsigned lane) { return lane; }
Mask lanes_below(unsigned lane) { return bit(lane) - 1; }
Mask lanes_up_to(unsigned lane) { return lanes_below(lane) | bit(lane); }
Mask lanes_from(unsigned lane) { return ~lanes_below(lane); }
Mask lanes_above(unsigned lane) { return ~lanes_up_to(lane); }

struct Special {
  std::string_view name;
  void (*read)(Step&);  ///< Null for a constant.
  Count value = 0;
};

// Every block is a cluster of its own.
constexpr auto specials = std::to_array<Special>({
    {"%tid", read_thread_index},
    {"%ntid", read_axis<block_extent>},
    {"%ctaid", read_axis<block_index>},
    {"%nctaid", read_axis<grid_extent>},
    {"%clusterid", read_axis<block_index>},
    {"%nclusterid", read_axis<grid_extent>},
    {"%cluster_ctaid", nullptr, 0},
    {"%cluster_nctaid", nullptr, 1},
    {"%cluster_ctarank", nullptr, 0},
    {"%cluster_nctarank", nullptr, 1},
    {"%is_explicit_cluster", nullptr, 0},
    {"%laneid", read_by_lane<lane_index>},
    {"%lanemask_eq", read_by_lane<bit>},
    {"%lanemask_lt", read_by_lane<lanes_below>},
    {"%lanemask_le", read_by_lane<lanes_up_to>},
    {"%lanemask_ge", read_by_lane<lanes_from>},
    {"%lanemask_gt", read_by_lane<lanes_above>},
    {"%warpid", read_uniform<warp_index>},
    {"%nwarpid", nullptr, warps_per_sm},
    {"%smid", read_uniform<sm_index>},
    {"%nsmid", nullptr, nominal_sms},
    {"%gridid", nullptr, 1},
    {"%clock", read_uniform<elapsed>},
    {"%clock64", read_uniform<elapsed>},
    {"%globaltimer", read_uniform<elapsed>},
    {"%globaltimer_lo", read_uniform<elapsed>},
    {"%dynamic_smem_size", read_uniform<dynamic_shared>},
    {"%total_smem_size", read_uniform<total_shared>},
});

}  // namespace

Ref special_register(Decoder& decoder, const std::string& name) {
  // Cooperative groups find the counter for `grid.sync()` through these two.
  if (name == "%envreg1" || name == "%envreg2") {
    const Word address = decoder.symbols().workspace("the grid's barrier", grid_workspace_bytes);
    return decoder.constant(name.back() == '1' ? address >> window_bits : address & window_mask);
  }
  if (name == "%reserved_smem_offset_1")
    return decoder.constant(decoder.symbols().reserved_shared());
  const std::size_t dot = std::min(name.find('.'), name.size());
  const auto* special = std::ranges::find(specials, name.substr(0, dot), &Special::name);
  const std::size_t axis = dot == name.size() ? 0 : std::string_view("xyz").find(name.back());
  const bool in_cluster = decoder.function().cluster.value_or(Dim3{}).volume() > 1;
  require(special != specials.end() && axis < 3 && !(in_cluster && name.contains("cluster")));
  return special->read == nullptr ? decoder.constant(special->value)
                                  : decoder.prepare(special->read, axis);
}

}  // namespace gridlens::machine
