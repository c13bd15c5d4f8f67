// Cooperative groups, libcu++ and CUB. They share a file because their headers compile slowly.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cub/block/block_discontinuity.cuh>
#include <cub/block/block_histogram.cuh>
#include <cub/block/block_load.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda_pipeline.h>

namespace cg = cooperative_groups;

__global__ void groups_reduce(const float* in, float* out, int n) {
  __shared__ float of_warp[4];
  const cg::thread_block block = cg::this_thread_block();
  const auto warp = cg::tiled_partition<32>(block);
  const cg::grid_group grid = cg::this_grid();
  float sum = 0;
  for (int i = grid.thread_rank(); i < n; i += grid.size()) sum += in[i];
  sum = cg::reduce(warp, sum, cg::plus<float>());
  if (warp.thread_rank() == 0) of_warp[warp.meta_group_rank()] = sum;
  block.sync();
  if (block.thread_rank() > 0) return;
  for (int i = 1; i < warp.meta_group_size(); ++i) sum += of_warp[i];
  out[block.group_index().x] = sum;
}

__device__ int sum_through_memory(cg::thread_group group, int* scratch, int value) {
  const int rank = group.thread_rank();
  for (int half = group.size() / 2; half > 0; half /= 2) {
    scratch[rank] = value;
    group.sync();
    if (rank < half) value += scratch[rank + half];
    group.sync();
  }
  return value;
}

__global__ void groups_tiles(const int* in, int* out) {
  __shared__ int scratch[64];
  const auto block = cg::this_thread_block();
  const auto tile = cg::tiled_partition<8>(block);
  const int t = block.thread_rank(), value = in[t];
  out[t] = sum_through_memory(block, scratch, value);
  out[64 + t] = sum_through_memory(cg::tiled_partition(block, 16), scratch + t / 16 * 16, value);
  out[128 + t] = cg::inclusive_scan(tile, value);
  out[192 + t] = cg::reduce(tile, value, cg::greater<int>());
  out[256 + t] = tile.ballot(value & 1) + tile.shfl(value, 3) * 256;
}

__global__ void groups_partitions(const int* in, int* out) {
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  const int t = threadIdx.x, value = in[t];
  out[t] = cg::reduce(cg::binary_partition(warp, value > 40), value, cg::plus<int>());
  out[64 + t] = cg::exclusive_scan(cg::labeled_partition(warp, value % 5), value);
  if (value % 3 == 0) {
    const cg::coalesced_group active = cg::coalesced_threads();
    out[128 + t] = active.shfl(value, 0) * 100 + active.thread_rank();
  }
}

__global__ void groups_copy(const float* in, float* out) {
  __shared__ alignas(16) float tile[256];
  const auto block = cg::this_thread_block();
  float sum = 0;
  for (int part = 0; part < 2; ++part) {
    cg::memcpy_async(block, tile, in + (blockIdx.x * 2 + part) * 256, sizeof tile);
    cg::wait(block);
    for (int i = 0; i < 4; ++i) sum += tile[255 - threadIdx.x - 64 * i];
    block.sync();
  }
  out[blockIdx.x * 64 + threadIdx.x] = sum;
}

__global__ void pipeline_primitives(const float4* in, float* out, int batches) {
  __shared__ float4 stages[2][64];
  float sum = 0;
  for (int batch = 0; batch <= batches; ++batch) {
    if (batch < batches)
      __pipeline_memcpy_async(&stages[batch % 2][threadIdx.x], &in[batch * 64 + threadIdx.x], 16);
    __pipeline_commit();
    if (batch == 0) continue;
    __pipeline_wait_prior(1);
    const float4 v = stages[(batch - 1) % 2][threadIdx.x];
    sum += v.x * v.y + v.z * v.w;
  }
  out[threadIdx.x] = sum;
}

__global__ void pipeline_of_thread(const float* in, float* out, int batches) {
  __shared__ float stages[3][128];
  auto pipeline = cuda::make_pipeline();
  float sum = 0;
  for (int used = 0, fetched = 0; used < batches; ++used) {
    for (; fetched < used + 3; ++fetched) {
      pipeline.producer_acquire();
      if (fetched < batches)
        cuda::memcpy_async(&stages[fetched % 3][threadIdx.x], &in[fetched * 128 + threadIdx.x],
                           sizeof(float), pipeline);
      pipeline.producer_commit();
    }
    pipeline.consumer_wait();
    __syncthreads();
    sum += stages[used % 3][127 - threadIdx.x];
    __syncthreads();
    pipeline.consumer_release();
  }
  out[threadIdx.x] = sum;
}

#pragma nv_diag_suppress static_var_with_dynamic_init

__global__ void pipeline_of_block(const float* in, float* out, int batches) {
  __shared__ float stages[2][64];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  const auto block = cg::this_thread_block();
  auto pipeline = cuda::make_pipeline(block, &state);
  float sum = 0;
  for (int used = 0, fetched = 0; used < batches; ++used) {
    for (; fetched < batches && fetched < used + 2; ++fetched) {
      pipeline.producer_acquire();
      cuda::memcpy_async(block, stages[fetched % 2], in + fetched * 64, sizeof stages[0], pipeline);
      pipeline.producer_commit();
    }
    pipeline.consumer_wait();
    sum += stages[used % 2][63 - threadIdx.x];
    pipeline.consumer_release();
  }
  out[threadIdx.x] = sum;
}

using BlockBarrier = cuda::barrier<cuda::thread_scope_block>;

__global__ void barrier_split(int* data, int rounds) {
  __shared__ BlockBarrier barrier;
  __shared__ int ring[2][96];
  if (threadIdx.x == 0) init(&barrier, blockDim.x);
  __syncthreads();
  int value = data[threadIdx.x];
  for (int round = 0; round < rounds; ++round) {
    ring[round % 2][threadIdx.x] = value;
    auto token = barrier.arrive();
    value = value * 3 + round;
    barrier.wait(cuda::std::move(token));
    value ^= ring[round % 2][(threadIdx.x + 37) % 96];
  }
  data[threadIdx.x] = value;
}

// On Hopper a copy that is aligned to 16 bytes becomes one bulk copy.
template <int Alignment>
__global__ void barrier_copy(const float* in, float* out) {
  __shared__ BlockBarrier barrier;
  __shared__ alignas(Alignment) float tile[128];
  const auto block = cg::this_thread_block();
  if (threadIdx.x == 0) init(&barrier, block.size());
  block.sync();
  cuda::memcpy_async(block, tile, in + blockIdx.x * 128,
                     cuda::aligned_size_t<Alignment>(sizeof tile), barrier);
  barrier.arrive_and_wait();
  out[blockIdx.x * 64 + threadIdx.x] = tile[threadIdx.x] - tile[127 - threadIdx.x];
}

__global__ void release_and_acquire(int* rows, int* ready, int* tickets) {
  using Atomic = cuda::atomic_ref<int, cuda::thread_scope_device>;
  __shared__ int turn;
  if (threadIdx.x == 0) {
    turn = Atomic(*tickets).fetch_add(1, cuda::memory_order_relaxed);
    while (turn > 0 && Atomic(ready[turn]).load(cuda::memory_order_acquire) == 0) __nanosleep(20);
  }
  __syncthreads();
  rows[(turn + 1) * 32 + threadIdx.x] += rows[turn * 32 + 31 - threadIdx.x];
  __syncthreads();
  if (threadIdx.x == 0) Atomic(ready[turn + 1]).store(1, cuda::memory_order_release);
}

template <cub::BlockReduceAlgorithm Algorithm>
__global__ void cub_reduce(const float* in, float* out) {
  using Reduce = cub::BlockReduce<float, 128, Algorithm>;
  __shared__ typename Reduce::TempStorage storage;
  float items[4];
  cub::LoadDirectStriped<128>(threadIdx.x, in + blockIdx.x * 512, items);
  const float sum = Reduce(storage).Sum(items);
  if (threadIdx.x == 0) out[blockIdx.x] = sum;
}

struct RunningTotal {
  int total = 0;

  __device__ int operator()(int tile_sum) { return (total += tile_sum) - tile_sum; }
};

template <cub::BlockScanAlgorithm Algorithm>
__global__ void cub_scan(const int* in, int* out, int n) {
  using Load = cub::BlockLoad<int, 64, 4, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
  using Scan = cub::BlockScan<int, 64, Algorithm>;
  using Store = cub::BlockStore<int, 64, 4, cub::BLOCK_STORE_TRANSPOSE>;
  __shared__ union {
    typename Load::TempStorage load;
    typename Scan::TempStorage scan;
    typename Store::TempStorage store;
  } storage;
  RunningTotal carry;
  for (int first = 0; first < n; first += 256) {
    int items[4];
    Load(storage.load).Load(in + first, items, n - first, 0);
    __syncthreads();
    Scan(storage.scan).ExclusiveSum(items, items, carry);
    __syncthreads();
    Store(storage.store).Store(out + first, items, n - first);
    __syncthreads();
  }
}

__global__ void cub_sort(float* keys, int* values) {
  using Sort = cub::BlockRadixSort<float, 64, 4, int>;
  __shared__ Sort::TempStorage storage;
  float key[4];
  int value[4];
  keys += blockIdx.x * 256, values += blockIdx.x * 256;
  cub::LoadDirectBlockedVectorized(threadIdx.x, keys, key);
  cub::LoadDirectBlocked(threadIdx.x, values, value);
  Sort(storage).SortDescendingBlockedToStriped(key, value);
  cub::StoreDirectStriped<64>(threadIdx.x, keys, key);
  cub::StoreDirectStriped<64>(threadIdx.x, values, value);
}

__global__ void cub_run_heads(const int* in, int* heads, unsigned* counts) {
  using Edges = cub::BlockDiscontinuity<int, 64>;
  using Histogram = cub::BlockHistogram<int, 64, 2, 3, cub::BLOCK_HISTO_ATOMIC>;
  __shared__ Edges::TempStorage edges;
  __shared__ Histogram::TempStorage histogram;
  int items[2], flags[2];
  cub::LoadDirectBlocked(threadIdx.x, in, items);
  Edges(edges).FlagHeads(flags, items, [](int a, int b) { return a != b; });
  cub::StoreDirectBlocked(threadIdx.x, heads, flags);
  Histogram(histogram).Histogram(items, counts);
}

__global__ void cub_warps(const double* in, double* out) {
  using Scan = cub::WarpScan<double, 16>;
  using Reduce = cub::WarpReduce<double>;
  __shared__ Scan::TempStorage scans[4];
  __shared__ Reduce::TempStorage reductions[2];
  const int t = threadIdx.x;
  Scan(scans[t / 16]).InclusiveSum(in[t], out[t]);
  const bool head = t % 32 % 7 == 0;
  const double sum = Reduce(reductions[t / 32]).HeadSegmentedSum(in[t], head);
  if (head) out[64 + t] = sum;
}

// It needs a cooperative launch.
__global__ void groups_grid_sync(int* data, int* scratch, int rounds) {
  const cg::grid_group grid = cg::this_grid();
  const int i = grid.thread_rank();
  for (int round = 0; round < rounds; ++round) {
    scratch[i] = data[i] + data[(i + 41) % 96];
    grid.sync();
    data[i] = scratch[95 - i];
    grid.sync();
  }
}
