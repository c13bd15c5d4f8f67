// Correct kernels that look like faulty ones. None may get a finding about its correctness.

__global__ void tile_reused_after_barrier(const float* in, float* out, int tiles) {
  __shared__ float tile[64];
  float sum = 0;
  for (int i = 0; i < tiles; ++i) {
    tile[threadIdx.x] = in[i * 64 + threadIdx.x];
    __syncthreads();
    sum += tile[63 - threadIdx.x];
    __syncthreads();
  }
  out[threadIdx.x] = sum;
}

__global__ void lanes_with_syncwarp(const int* in, int* out) {
  __shared__ int line[64];
  const int t = threadIdx.x, i = blockIdx.x * 64 + t;
  line[t] = in[i];
  for (int half = 16; half > 0; half /= 2) {
    __syncwarp();
    if (t % 32 < half) line[t] += line[t + half];
  }
  if (t % 32 == 0) out[i / 32] = line[t];
}

__global__ void half_warps_apart(int* data) {
  __shared__ int line[32];
  const int t = threadIdx.x;
  line[t] = data[t];
  __syncwarp(t < 16 ? 0x0000ffff : 0xffff0000);
  data[t] = line[t ^ 15];
}

__global__ void histogram_with_atomics(const int* values, int* bins) {
  atomicAdd(&bins[values[blockIdx.x * blockDim.x + threadIdx.x]], 1);
}

__global__ void ticket_with_fence(int* parts, int* total, unsigned* tickets) {
  parts[blockIdx.x] = blockIdx.x + 1;
  __threadfence();
  if (atomicAdd(tickets, 1) != gridDim.x - 1) return;
  __threadfence();
  int sum = 0;
  for (unsigned i = 0; i < gridDim.x; ++i) sum += parts[i];
  *total = sum;
}

__global__ void flag_between_warps(int* out) {
  __shared__ int message[32], flag;
  if (threadIdx.x == 0) flag = 0;
  __syncthreads();
  if (threadIdx.x >= 32) {
    message[threadIdx.x - 32] = threadIdx.x * 3;
    __threadfence_block();
    atomicAdd(&flag, 1);
    return;
  }
  while (atomicAdd(&flag, 0) < 32) {
  }
  __threadfence_block();
  out[threadIdx.x] = message[31 - threadIdx.x];
}

__global__ void exit_before_barrier(int* data, int n) {
  __shared__ int line[96];
  const int first = blockIdx.x * 96, i = first + threadIdx.x;
  if (i >= n) return;
  line[threadIdx.x] = data[i];
  __syncthreads();
  data[i] = line[min(96, n - first) - 1 - threadIdx.x];
}

__global__ void barrier_in_uniform_branch(int* data) {
  __shared__ int line[64];
  data += blockIdx.x * 64;
  if (blockIdx.x % 2 == 0) {
    line[threadIdx.x] = data[threadIdx.x];
    __syncthreads();
    data[threadIdx.x] = line[63 - threadIdx.x];
  }
}

__global__ void one_value_from_many(const int* in, int* anywhere, int* in_block) {
  __shared__ int found;
  found = 0;
  __syncthreads();
  if (in[blockIdx.x * 64 + threadIdx.x] > 90) found = *anywhere = 1;
  __syncthreads();
  in_block[blockIdx.x] = found;
}

__global__ void neighbouring_bytes(unsigned char* out) {
  __shared__ unsigned char line[33];
  line[threadIdx.x] = threadIdx.x * 7 + blockIdx.x;
  __syncthreads();
  out[threadIdx.x * 3 + blockIdx.x] = line[32 - threadIdx.x];
}

__global__ void global_within_block(int* scratch, int* out) {
  const int first = blockIdx.x * 64;
  scratch[first + threadIdx.x] = threadIdx.x * threadIdx.x;
  __syncthreads();
  out[first + threadIdx.x] = scratch[first + 63 - threadIdx.x];
}

__global__ void red_squares_only(float* grid, int n) {
  const int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y, i = y * n + x;
  if (x == 0 || y == 0 || x == n - 1 || y == n - 1 || (x + y) % 2) return;
  grid[i] = 0.25f * (grid[i - 1] + grid[i + 1] + grid[i - n] + grid[i + n]);
}

__global__ void pointer_outside_then_inside(const float* in, float* out, int first) {
  const float* numbered_from_first = in - first;
  float sum = 0;
  for (int i = first + threadIdx.x; i < first + 1024; i += 64) sum += numbered_from_first[i];
  out[threadIdx.x] = sum;
}

__global__ void vector_with_tail(const float* in, float* out, int n) {
  const int first = threadIdx.x * 4;
  if (first + 4 <= n)
    reinterpret_cast<float4*>(out)[threadIdx.x] = reinterpret_cast<const float4*>(in)[threadIdx.x];
  else
    for (int i = first; i < n; ++i) out[i] = in[i];
}

// The struct is copied whole, with padding that nobody wrote.
struct alignas(8) Candidate {
  float value;
  short index;
};

__global__ void padding_copied(const float* in, int* best) {
  __shared__ Candidate candidates[64];
  const int t = threadIdx.x;
  candidates[t].value = in[t];
  candidates[t].index = t;
  for (int half = 32; half > 0; half /= 2) {
    __syncthreads();
    if (t < half && candidates[t + half].value > candidates[t].value)
      candidates[t] = candidates[t + half];
  }
  if (t == 0) *best = candidates[0].index;
}
