// Votes, matches, barriers and atomics.
#include <cuda_fp16.h>

__global__ void votes(const int* in, unsigned* out) {
  const int t = threadIdx.x, value = in[t];
  const unsigned present = t < 64 ? 0xffffffff : 0xffff;
  out[t] = __ballot_sync(present, value > 50);
  out[80 + t] = __any_sync(present, value == 7) + 2 * __all_sync(present, value > 1) +
                4 * __uni_sync(present, t < 40);
  out[160 + t] = __syncthreads_count(value % 2);
  out[240 + t] = __syncthreads_and(value < 200) + 2 * __syncthreads_or(value > 200);
  out[320 + t] = __fns(out[t], 0, t % 5 + 1);
}

__global__ void shuffles(const double* in, double* out) {
  const int t = threadIdx.x;
  const double value = in[t];
  out[t] = __shfl_sync(0xffffffff, value, t * 5 + 3, 16);
  out[64 + t] = __shfl_up_sync(0xffffffff, value, 3, 8);
  out[128 + t] = __shfl_down_sync(0xffffffff, value, 5, 16);
  out[192 + t] = __shfl_xor_sync(0xffffffff, value, 9, 8);
  // Since Volta the two sides of a branch can meet in one shuffle.
  if (t % 2)
    out[256 + t] = __shfl_xor_sync(0xffffffff, value * 2, 1);
  else
    out[256 + t] = -__shfl_xor_sync(0xffffffff, value, 3);
}

__global__ void match_and_redux(const int* keys, const int* values, int* totals, unsigned* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x, key = keys[i], value = values[i];
  const unsigned peers = __match_any_sync(0xffffffff, key);
  const int sum = __reduce_add_sync(peers, value);
  if (threadIdx.x % 32 == __ffs(peers) - 1) atomicAdd(&totals[key], sum);
  int same;
  out[i] = peers;
  out[128 + i] = __match_all_sync(0xffffffff, (long long)(i / 48) << 33, &same) + same;
  out[256 + i] =
      __reduce_min_sync(0xffffffff, value - 50) ^ __reduce_or_sync(peers, unsigned(value));
}

// Warp 0 fills a slot and warp 1 empties it. Barrier 1 says "full" and barrier 2 says "empty".
__global__ void named_barriers(const float* in, float* out, int rounds) {
  __shared__ float slot[32];
  const int lane = threadIdx.x % 32;
  if (threadIdx.x < 32) {
    for (int round = 0; round < rounds; ++round) {
      if (round > 0) asm volatile("bar.sync 2, 64;" ::: "memory");
      slot[lane] = in[(blockIdx.x * rounds + round) * 32 + lane];
      asm volatile("bar.arrive 1, 64;" ::: "memory");
    }
    return;
  }
  float sum = 0;
  for (int round = 0; round < rounds; ++round) {
    asm volatile("bar.sync 1, 64;" ::: "memory");
    sum += slot[31 - lane];
    if (round + 1 < rounds) asm volatile("bar.arrive 2, 64;" ::: "memory");
  }
  out[blockIdx.x * 32 + lane] = sum;
}

__global__ void special_registers(uint4* out) {
  unsigned lane, below, dynamic_bytes;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  asm("mov.u32 %0, %%lanemask_lt;" : "=r"(below));
  asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(dynamic_bytes));
  const unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  const unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  out[block * 45 + thread] = {lane, below, dynamic_bytes + warpSize, __activemask()};
}

__global__ void integer_atomics(const int* in, int* out, unsigned long long* wide) {
  const int value = in[blockIdx.x * blockDim.x + threadIdx.x];
  atomicAdd(&out[0], value);
  atomicSub(&out[1], value);
  atomicMin(&out[2], value - 300);
  atomicMax(&out[3], value);
  atomicAnd(&out[4], value | 0x130);
  atomicOr(&out[5], value << 12);
  atomicXor(&out[6], value);
  atomicInc((unsigned*)&out[7], 600);
  atomicDec((unsigned*)&out[8], 137);
  atomicAdd_system(&wide[0], (unsigned long long)value << 28);
  atomicMax(&wide[1], (unsigned long long)value << 33);
}

// The addends are small multiples of a power of two, so every order gives the same sums.
__global__ void float_atomics(const float* in, float* singles, double* doubles, half* halves,
                              half2* pairs) {
  __shared__ float local[4];
  const int t = threadIdx.x;
  const float value = in[blockIdx.x * blockDim.x + t];
  if (t < 4) local[t] = 0;
  __syncthreads();
  atomicAdd_block(&local[t % 4], value);
  atomicAdd(&doubles[t % 2], value);
  atomicAdd(&halves[t % 32], half(value));
  atomicAdd(&pairs[t / 2], __floats2half2_rn(value, -value));
  __syncthreads();
  if (t < 4) atomicAdd(&singles[t], local[t]);
}

__global__ void maximum_by_cas(const float* in, float* tops) {
  const float value = in[blockIdx.x * blockDim.x + threadIdx.x];
  int* top = reinterpret_cast<int*>(&tops[threadIdx.x % 4]);
  int seen = *top, assumed;
  do {
    assumed = seen;
    seen = atomicCAS(top, assumed, __float_as_int(fmaxf(value, __int_as_float(assumed))));
  } while (seen != assumed);
}

__global__ void hash_set(const int* keys, int* table, int* distinct) {
  const int key = keys[blockIdx.x * blockDim.x + threadIdx.x];
  for (unsigned slot = key * 2654435761u >> 26;; slot = (slot + 1) % 256) {
    const int owner = atomicCAS(&table[slot], -1, key);
    if (owner == -1) atomicAdd(distinct, 1);
    if (owner == -1 || owner == key) return;
  }
}

__global__ void lock_per_block(const int* in, volatile int* total, int* lock) {
  const int sum = __reduce_add_sync(0xffffffff, in[blockIdx.x * 32 + threadIdx.x]);
  if (threadIdx.x > 0) return;
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
  *total += sum;
  __threadfence();
  atomicExch(lock, 0);
}

// Lanes of one warp wait for each other, which needs Volta's independent scheduling.
__global__ void lock_per_thread(const int* in, int* out) {
  __shared__ int lock, total;
  if (threadIdx.x == 0) lock = total = 0;
  __syncthreads();
  while (atomicCAS(&lock, 0, 1) != 0) {
  }
  __threadfence_block();
  total += in[threadIdx.x];
  __threadfence_block();
  atomicExch(&lock, 0);
  __syncthreads();
  if (threadIdx.x == 0) *out = total;
}

// Every block waits for all the others, so all must be resident at once.
__global__ void grid_barrier(volatile int* data, int* out, unsigned* arrived) {
  const int i = blockIdx.x * 32 + threadIdx.x;
  data[i] *= 2;
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    atomicAdd(arrived, 1);
    while (atomicAdd(arrived, 0) < gridDim.x) {
    }
    __threadfence();
  }
  __syncthreads();
  out[i] = data[95 - i];
}
