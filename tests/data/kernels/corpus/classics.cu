// The classic first kernels: reductions, scans, sorts, filters and simulations.

__global__ void reduce_sequential(const float* in, float* out, int n) {
  extern __shared__ float partial[];
  const unsigned t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  partial[t] = i < n ? in[i] : 0;
  __syncthreads();
  for (unsigned half = blockDim.x / 2; half > 0; half >>= 1) {
    if (t < half) partial[t] += partial[t + half];
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = partial[0];
}

template <class T, unsigned Block>
__global__ void reduce_unrolled(const T* in, T* out, unsigned n) {
  __shared__ T partial[Block];
  const unsigned t = threadIdx.x;
  T sum = 0;
  for (unsigned i = blockIdx.x * Block * 2 + t; i < n; i += gridDim.x * Block * 2) {
    sum += in[i];
    if (i + Block < n) sum += in[i + Block];
  }
  partial[t] = sum;
  __syncthreads();
  if (Block >= 128 && t < 64) partial[t] = sum = sum + partial[t + 64];
  __syncthreads();
  if (t < 32) {
    sum += partial[t + 32];
    for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(0xffffffff, sum, step);
  }
  if (t == 0) out[blockIdx.x] = sum;
}

__device__ unsigned blocks_retired = 0;

// The block that takes the last ticket adds up the others' sums.
__global__ void reduce_last_block(const float* in, volatile float* sums, float* total, int n) {
  __shared__ float partial[64];
  __shared__ bool last;
  float sum = 0;
  for (int i = blockIdx.x * 64 + threadIdx.x; i < n; i += gridDim.x * 64) sum += in[i];
  partial[threadIdx.x] = sum;
  for (int half = 32; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
  }
  if (threadIdx.x == 0) {
    sums[blockIdx.x] = partial[0];
    __threadfence();
    last = atomicInc(&blocks_retired, gridDim.x - 1) == gridDim.x - 1;
  }
  __syncthreads();
  if (!last || threadIdx.x >= 32) return;
  sum = threadIdx.x < gridDim.x ? sums[threadIdx.x] : 0;
  for (int step = 16; step > 0; step /= 2) sum += __shfl_xor_sync(0xffffffff, sum, step);
  if (threadIdx.x == 0) *total = sum;
}

template <bool Padded>
__global__ void scan_blelloch(const unsigned* in, unsigned* out) {
  __shared__ unsigned tree[264];
  const auto at = [&](int i) -> unsigned& { return tree[Padded ? i + i / 32 : i]; };
  const int t = threadIdx.x, base = blockIdx.x * 256;
  at(t) = in[base + t];
  at(t + 128) = in[base + t + 128];
  int gap = 1;
  for (int active = 128; active > 0; active /= 2, gap *= 2) {
    __syncthreads();
    if (t < active) at(gap * (2 * t + 2) - 1) += at(gap * (2 * t + 1) - 1);
  }
  if (t == 0) at(255) = 0;
  for (int active = 1; active < 256; active *= 2) {
    gap /= 2;
    __syncthreads();
    if (t < active) {
      const int left = gap * (2 * t + 1) - 1, right = left + gap;
      const unsigned carried = at(left);
      at(left) = at(right);
      at(right) += carried;
    }
  }
  __syncthreads();
  out[base + t] = at(t);
  out[base + t + 128] = at(t + 128);
}

__global__ void scan_shuffle(int* data) {
  __shared__ int warp_sums[32];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int lane = threadIdx.x % warpSize, warp = threadIdx.x / warpSize;
  int value = data[i];
  for (int step = 1; step < 32; step *= 2) {
    const int below = __shfl_up_sync(0xffffffff, value, step);
    if (lane >= step) value += below;
  }
  if (lane == 31) warp_sums[warp] = value;
  __syncthreads();
  const int warps = blockDim.x / warpSize;
  if (warp == 0 && lane < warps) {
    int sum = warp_sums[lane];
    for (int step = 1; step < warps; step *= 2) {
      const int below = __shfl_up_sync((1u << warps) - 1, sum, step, warps);
      if (lane >= step) sum += below;
    }
    warp_sums[lane] = sum;
  }
  __syncthreads();
  data[i] = value + (warp > 0 ? warp_sums[warp - 1] : 0);
}

template <class T>
__device__ void exchange(T& a, T& b) {
  const T kept = a;
  a = b;
  b = kept;
}

__global__ void bitonic_sort(unsigned* keys, unsigned* values, unsigned rising) {
  __shared__ unsigned key[256], value[256];
  keys += blockIdx.x * 256;
  values += blockIdx.x * 256;
  for (unsigned i = threadIdx.x; i < 256; i += 128) key[i] = keys[i], value[i] = values[i];
  for (unsigned size = 2; size <= 256; size *= 2) {
    const unsigned direction = size == 256 ? rising : (threadIdx.x & (size / 2)) == 0;
    for (unsigned gap = size / 2; gap > 0; gap /= 2) {
      __syncthreads();
      const unsigned low = 2 * threadIdx.x - (threadIdx.x & (gap - 1));
      if ((key[low] > key[low + gap]) == direction) {
        exchange(key[low], key[low + gap]);
        exchange(value[low], value[low + gap]);
      }
    }
  }
  __syncthreads();
  for (unsigned i = threadIdx.x; i < 256; i += 128) keys[i] = key[i], values[i] = value[i];
}

__global__ void histogram_per_warp(const unsigned* words, unsigned* partial, unsigned n) {
  __shared__ unsigned bins[3][64];
  unsigned* mine = bins[threadIdx.x >> 5];
  for (unsigned i = threadIdx.x; i < 3 * 64; i += blockDim.x) bins[i / 64][i % 64] = 0;
  __syncthreads();
  for (unsigned i = __umul24(blockIdx.x, blockDim.x) + threadIdx.x; i < n;
       i += __umul24(blockDim.x, gridDim.x)) {
    const unsigned word = words[i];
    for (int shift = 2; shift < 32; shift += 8) atomicAdd(&mine[(word >> shift) & 63], 1);
  }
  __syncthreads();
  if (const unsigned bin = threadIdx.x; bin < 64)
    partial[blockIdx.x * 64 + bin] = bins[0][bin] + bins[1][bin] + bins[2][bin];
}

// Each thread counts in bytes of its own, four of which share a word with other threads'.
__global__ void histogram_bytes(const uint4* data, unsigned* out, int n) {
  __shared__ unsigned char counts[16][64];
  for (int bin = 0; bin < 16; ++bin) counts[bin][threadIdx.x] = 0;
  for (int i = threadIdx.x; i < n; i += 64) {
    const uint4 v = data[i];
    const unsigned words[] = {v.x, v.y, v.z, v.w};
    for (const unsigned word : words)
      for (int shift = 4; shift < 32; shift += 8) ++counts[(word >> shift) & 15][threadIdx.x];
  }
  __syncthreads();
  if (threadIdx.x >= 16) return;
  unsigned sum = 0;
  for (int i = 0; i < 64; ++i) sum += counts[threadIdx.x][(i + 4 * threadIdx.x) & 63];
  out[threadIdx.x] = sum;
}

constexpr int radius = 4;
__constant__ float taps[2 * radius + 1];

__global__ void convolve_rows(const float* in, float* out, int width) {
  __shared__ float strip[4][64];
  const int x = int(blockIdx.x) * 32 - 16 + threadIdx.x, y = blockIdx.y * 4 + threadIdx.y;
#pragma unroll
  for (int part = 0; part < 4; ++part) {
    const int from = x + 16 * part;
    strip[threadIdx.y][threadIdx.x + 16 * part] =
        from >= 0 && from < width ? in[y * width + from] : 0;
  }
  __syncthreads();
#pragma unroll
  for (int part = 1; part < 3; ++part) {
    float sum = 0;
#pragma unroll
    for (int j = -radius; j <= radius; ++j)
      sum += taps[radius - j] * strip[threadIdx.y][threadIdx.x + 16 * part + j];
    out[y * width + x + 16 * part] = sum;
  }
}

__global__ void convolve_columns(const float* in, float* out, int width, int height) {
  __shared__ float strip[16][25];
  const int x = blockIdx.x * 16 + threadIdx.x, y = int(blockIdx.y) * 8 - 8 + threadIdx.y;
  for (int part = 0; part < 3; ++part)
    strip[threadIdx.x][threadIdx.y + 8 * part] =
        in[min(max(y + 8 * part, 0), height - 1) * width + x];
  __syncthreads();
  float sum = 0;
  for (int j = -radius; j <= radius; ++j)
    sum += taps[radius - j] * strip[threadIdx.x][threadIdx.y + 8 + j];
  out[(y + 8) * width + x] = sum;
}

__global__ void transpose_diagonal(const double* in, double* out, int n) {
  __shared__ double tile[16][17];
  const int row = blockIdx.x * 16, col = (blockIdx.x + blockIdx.y) % gridDim.x * 16;
  for (int i = threadIdx.y; i < 16; i += 4)
    tile[i][threadIdx.x] = in[(row + i) * n + col + threadIdx.x];
  __syncthreads();
  for (int i = threadIdx.y; i < 16; i += 4)
    out[(col + i) * n + row + threadIdx.x] = tile[threadIdx.x][i];
}

__global__ void transpose_swizzled(const short* in, short* out) {
  __shared__ short tile[32][32];
  const int x = threadIdx.x;
  for (int y = threadIdx.y; y < 32; y += 8) tile[y][x ^ y] = in[y * 32 + x];
  __syncthreads();
  for (int y = threadIdx.y; y < 32; y += 8) out[y * 32 + x] = tile[x][x ^ y];
}

__global__ void nbody(const float4* __restrict__ bodies, float4* velocities, float4* moved,
                      float dt, int n) {
  extern __shared__ float4 others[];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float4 me = bodies[i];
  float3 pull = make_float3(0, 0, 0);
  for (int first = 0; first < n; first += blockDim.x) {
    others[threadIdx.x] = bodies[first + threadIdx.x];
    __syncthreads();
#pragma unroll 8
    for (unsigned j = 0; j < blockDim.x; ++j) {
      const float4 other = others[j];
      const float3 r = {other.x - me.x, other.y - me.y, other.z - me.z};
      const float inverse = rsqrtf(r.x * r.x + r.y * r.y + r.z * r.z + 0.1f);
      const float strength = other.w * inverse * inverse * inverse;
      pull.x += r.x * strength, pull.y += r.y * strength, pull.z += r.z * strength;
    }
    __syncthreads();
  }
  float4 v = velocities[i];
  v.x += pull.x * dt, v.y += pull.y * dt, v.z += pull.z * dt;
  velocities[i] = v;
  moved[i] = make_float4(me.x + v.x * dt, me.y + v.y * dt, me.z + v.z * dt, me.w);
}

__device__ inline float normal_below(float d) { return 0.5f * erfcf(-d * 0.70710678f); }

__global__ void __launch_bounds__(128)
    black_scholes(const float* prices, const float* strikes, float* calls, float* puts, float rate,
                  float volatility, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const float price = prices[i], strike = strikes[i], years = prices[n + i];
  const float spread = volatility * sqrtf(years);
  const float d =
      __fdividef(__logf(price / strike) + (rate + 0.5f * volatility * volatility) * years, spread);
  const float discounted = strike * __expf(-rate * years);
  calls[i] = price * normal_below(d) - discounted * normal_below(d - spread);
  puts[i] = discounted * normal_below(spread - d) - price * normal_below(-d);
}

template <class T>
__global__ void mandelbrot(uchar4* image, int width, int height, T scale, int limit) {
  const int px = blockIdx.x * blockDim.x + threadIdx.x, py = blockIdx.y * blockDim.y + threadIdx.y;
  if (px >= width || py >= height) return;
  const T cx = px * scale - T(2.1), cy = py * scale - T(1.1);
  T x = 0, y = 0;
  int steps = 0;
  while (steps < limit && x * x + y * y < 4) {
    const T next = x * x - y * y + cx;
    y = 2 * x * y + cy;
    x = next;
    ++steps;
  }
  image[py * width + px] = steps == limit ? make_uchar4(0, 0, 0, 255)
                                          : make_uchar4(steps * 3, steps * 5, steps * 7, 255);
}

// One lane reserves room for its whole warp. Only the count does not depend on the order.
__global__ void filter_aggregated(const float* in, float* out, int* count, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x & 31;
  if (i >= n || in[i] <= 0) return;
  const unsigned active = __activemask();
  const int leader = __ffs(active) - 1;
  int first = 0;
  if (lane == leader) first = atomicAdd(count, __popc(active));
  first = __shfl_sync(active, first, leader);
  out[first + __popc(active & ((1u << lane) - 1))] = in[i];
}

__global__ void walsh_transform(float* data, int log_n) {
  extern __shared__ float row[];
  const int n = 1 << log_n;
  data += blockIdx.x << log_n;
  for (int i = threadIdx.x; i < n; i += blockDim.x) row[i] = data[i];
  for (int gap = n / 2; gap > 0; gap /= 2) {
    __syncthreads();
    for (int pair = threadIdx.x; pair < n / 2; pair += blockDim.x) {
      const int low = 2 * pair - (pair & (gap - 1));
      const float a = row[low], b = row[low + gap];
      row[low] = a + b;
      row[low + gap] = a - b;
    }
  }
  __syncthreads();
  for (int i = threadIdx.x; i < n; i += blockDim.x) data[i] = row[i];
}

__global__ void fft_radix2(float2* signal) {
  __shared__ float2 x[256];
  signal += blockIdx.x * 256;
  for (unsigned i = threadIdx.x; i < 256; i += 128) x[__brev(i) >> 24] = signal[i];
  for (int gap = 1; gap < 256; gap *= 2) {
    __syncthreads();
    const int k = threadIdx.x & (gap - 1), low = 2 * threadIdx.x - k;
    float s, c;
    sincospif(-float(k) / gap, &s, &c);
    const float2 a = x[low], b = x[low + gap];
    const float2 turned = {b.x * c - b.y * s, b.x * s + b.y * c};
    x[low] = {a.x + turned.x, a.y + turned.y};
    x[low + gap] = {a.x - turned.x, a.y - turned.y};
  }
  __syncthreads();
  for (unsigned i = threadIdx.x; i < 256; i += 128) signal[i] = x[i];
}

__global__ void monte_carlo_pi(unsigned long long* hits, unsigned long long seed, int draws) {
  unsigned long long state = seed + blockIdx.x * blockDim.x + threadIdx.x;
  const auto draw = [&] {
    const unsigned long long old = state;
    state = old * 6364136223846793005ull + 1442695040888963407ull;
    const unsigned bits = ((old >> 18) ^ old) >> 27;
    return __funnelshift_r(bits, bits, old >> 59) * 0x1p-32f;
  };
  unsigned inside = 0;
  for (int i = 0; i < draws; ++i) {
    const float x = draw(), y = draw();
    inside += x * x + y * y <= 1;
  }
  atomicAdd(hits, inside);
}
