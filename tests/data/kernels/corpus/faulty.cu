// Each kernel has one mistake. `mended.cu` holds their correct neighbours.
#include <assert.h>

__global__ void guard_off_by_one(const float* in, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= n) out[i] = in[i];  // Faulty.
}

__global__ void halo_before_start(const float* in, float* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float left = in[i - 1];  // Faulty.
  out[i] = in[i] - left;
}

__global__ void swapped_extents(float* out, int rows, int cols) {
  const int col = threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < rows && col < cols) out[row * rows + col] = 1;  // Faulty.
}

__global__ void vector_past_end(const float4* in, float4* out, int n) {
  if (threadIdx.x * 4 >= n) return;
  const float4 four = in[threadIdx.x];
  out[threadIdx.x] = four;  // Faulty.
}

__global__ void bin_out_of_range(const int* values, int* bins) {
  const int value = values[threadIdx.x];
  atomicAdd(&bins[value], 1);  // Faulty.
}

__global__ void shared_counted_in_elements(float* data) {
  extern __shared__ float line[];
  line[threadIdx.x] = data[threadIdx.x];  // Faulty.
  __syncthreads();
  data[threadIdx.x] = line[threadIdx.x % 32];
}

__global__ void tile_too_small(float* data) {
  __shared__ float tile[16][32];
  tile[threadIdx.y][threadIdx.x] = data[threadIdx.y * 32 + threadIdx.x];  // Faulty.
  __syncthreads();
  data[threadIdx.y * 32 + threadIdx.x] = tile[threadIdx.x % 16][threadIdx.y];
}

__global__ void null_output(int* out) {
  out[threadIdx.x] = 1;  // Faulty.
}

__global__ void odd_pitch(const float* in, float* out, int pitch) {
  const float2* row = reinterpret_cast<const float2*>(in + threadIdx.y * pitch);
  const float2 two = row[threadIdx.x];  // Faulty.
  out[threadIdx.y * 8 + threadIdx.x] = two.x + two.y;
}

__global__ void doubles_after_floats(double* data) {
  extern __shared__ float floats[];
  double* doubles = reinterpret_cast<double*>(floats + blockDim.x);
  doubles[threadIdx.x] = data[threadIdx.x];  // Faulty.
  __syncthreads();
  data[threadIdx.x] = floats[blockDim.x + threadIdx.x];
}

__global__ void tile_reused_too_soon(const float* in, float* out, int tiles) {
  __shared__ float tile[64];
  float sum = 0;
  for (int i = 0; i < tiles; ++i) {
    tile[threadIdx.x] = in[i * 64 + threadIdx.x];  // Faulty.
    __syncthreads();
    sum += tile[63 - threadIdx.x];  // Faulty.
  }
  out[threadIdx.x] = sum;
}

__global__ void scan_in_place(int* data) {
  __shared__ int line[128];
  line[threadIdx.x] = data[threadIdx.x];
  for (unsigned gap = 1; gap < blockDim.x; gap *= 2) {
    __syncthreads();
    if (threadIdx.x >= gap) line[threadIdx.x] += line[threadIdx.x - gap];  // Faulty.
  }
  data[threadIdx.x] = line[threadIdx.x];
}

__global__ void lanes_without_syncwarp(int* data) {
  __shared__ int line[32];
  line[threadIdx.x] = data[threadIdx.x];      // Faulty.
  data[threadIdx.x] = line[threadIdx.x ^ 1];  // Faulty.
}

__global__ void syncwarp_between_warps(int* data) {
  __shared__ int line[64];
  line[threadIdx.x] = data[threadIdx.x];  // Faulty.
  __syncwarp();
  data[threadIdx.x] = line[threadIdx.x ^ 32];  // Faulty.
}

__global__ void counter_cleared_late(int* out) {
  __shared__ int counter;
  if (threadIdx.x == 0) counter = 0;  // Faulty.
  atomicAdd(&counter, threadIdx.x);   // Faulty.
  __syncthreads();
  if (threadIdx.x == 0) *out = counter;
}

__global__ void histogram_without_atomics(const int* values, int* bins) {
  const int value = values[blockIdx.x * blockDim.x + threadIdx.x];
  ++bins[value];  // Faulty.
}

__global__ void barrier_between_blocks(int* data, int* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  data[i] = i + 1;  // Faulty.
  __syncthreads();
  out[i] = data[63 - i];  // Faulty.
}

__global__ void block_index_forgotten(const int* in, int* out) {
  const int value = in[blockIdx.x * blockDim.x + threadIdx.x];
  out[threadIdx.x] = value;  // Faulty.
}

__global__ void ticket_without_fence(int* parts, int* total, unsigned* tickets) {
  parts[blockIdx.x] = blockIdx.x + 1;  // Faulty.
  if (atomicAdd(tickets, 1) != gridDim.x - 1) return;
  int sum = 0;
  for (unsigned i = 0; i < gridDim.x; ++i) sum += parts[i];  // Faulty.
  *total = sum;
}

__global__ void barrier_in_branch(int* data, int n) {
  __shared__ int line[64];
  line[threadIdx.x] = data[threadIdx.x];
  if (threadIdx.x < n) {
    __syncthreads();  // Faulty.
    data[threadIdx.x] = line[n - 1 - threadIdx.x];
  }
  __syncthreads();
  data[threadIdx.x] += line[63 - threadIdx.x];
}

__global__ void padding_never_written(const float* in, float* out, int n) {
  __shared__ float line[64];
  if (threadIdx.x < n) line[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  atomicAdd(out, line[63 - threadIdx.x]);  // Faulty.
}

__global__ void bins_never_cleared(const int* values, int* out) {
  __shared__ int bins[8];
  atomicAdd(&bins[values[threadIdx.x]], 1);  // Faulty.
  __syncthreads();
  if (threadIdx.x < 8) out[threadIdx.x] = bins[threadIdx.x];
}

__global__ void flag_never_set(const volatile int* flag, int* out) {
  while (*flag == 0);  // Faulty.
  out[threadIdx.x] = 1;
}

__global__ void assertion_fails(const int* data, int limit) {
  assert(data[threadIdx.x] < limit);  // Faulty.
}
