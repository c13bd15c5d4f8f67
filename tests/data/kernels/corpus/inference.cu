// The kernels that run a quantised language model.
#include <cmath>
#include <cstdint>

#include <cuda_fp16.h>
#include <cuda_fp8.h>

// Thirty-two weights with one scale.
struct Block4 {
  half scale;
  uint8_t nibbles[16];
};

struct Block8 {
  half scale;
  int8_t values[32];
};

// Activations also keep their sum.
struct Block8Sum {
  half2 scale_and_sum;
  int8_t values[32];
};

// Eight groups of 32 weights, each with a 6-bit scale and a 6-bit minimum.
struct SuperBlock {
  half2 scale_and_minimum;
  uint8_t packed[12];
  uint8_t nibbles[128];
};
static_assert(sizeof(SuperBlock) == 144, "the block is packed");

template <int Width = 32>
static __device__ __forceinline__ float lanes_sum(float x) {
#pragma unroll
  for (int step = Width / 2; step > 0; step >>= 1) x += __shfl_xor_sync(0xffffffff, x, step, Width);
  return x;
}

static __device__ __forceinline__ float lanes_max(float x) {
#pragma unroll
  for (int step = 16; step > 0; step >>= 1) x = fmaxf(x, __shfl_xor_sync(0xffffffff, x, step, 32));
  return x;
}

// The blocks are aligned to two bytes only.
static __device__ __forceinline__ int word_of(const void* bytes, int i) {
  const uint16_t* halves = static_cast<const uint16_t*>(bytes);
  return halves[2 * i] | halves[2 * i + 1] << 16;
}

__global__ void quantize_4(const float* x, Block4* out, int blocks) {
  const int b = blockIdx.x * blockDim.x + threadIdx.x;
  if (b >= blocks) return;
  x += 32 * b;
  float extreme = 0;
  for (int j = 0; j < 32; ++j)
    if (fabsf(x[j]) > fabsf(extreme)) extreme = x[j];
  const float scale = extreme / -8, inverse = scale ? 1 / scale : 0;
  out[b].scale = scale;
  for (int j = 0; j < 16; ++j) {
    const uint8_t low = min(15, int8_t(x[j] * inverse + 8.5f));
    const uint8_t high = min(15, int8_t(x[j + 16] * inverse + 8.5f));
    out[b].nibbles[j] = low | high << 4;
  }
}

__global__ void quantize_8(const float* __restrict__ x, void* __restrict__ out, int64_t cols,
                           int64_t padded) {
  const int64_t col = int64_t(blockDim.x) * blockIdx.x + threadIdx.x;
  const int64_t i = blockIdx.y * padded + col;
  Block8Sum& block = static_cast<Block8Sum*>(out)[i / 32];
  const float value = col < cols ? x[blockIdx.y * cols + col] : 0;
  const float top = lanes_max(fabsf(value)), sum = lanes_sum(value), scale = top / 127;
  block.values[i % 32] = top == 0 ? 0 : roundf(value / scale);
  if (i % 32 == 0) block.scale_and_sum = make_half2(scale, sum);
}

static __device__ float2 two_of_4(const void* blocks, int64_t b, int i) {
  const Block4& block = static_cast<const Block4*>(blocks)[b];
  const float scale = block.scale;
  return {((block.nibbles[i] & 15) - 8) * scale, ((block.nibbles[i] >> 4) - 8) * scale};
}

static __device__ float2 two_of_8(const void* blocks, int64_t b, int i) {
  const Block8& block = static_cast<const Block8*>(blocks)[b];
  return {block.values[i] * float(block.scale), block.values[i + 16] * float(block.scale)};
}

template <float2 (*Two)(const void*, int64_t, int), class Out>
static __global__ void dequantize(const void* __restrict__ blocks, Out* __restrict__ y, int64_t n) {
  const int64_t pair = int64_t(blockDim.x) * blockIdx.x + threadIdx.x;
  if (2 * pair >= n) return;
  const float2 two = Two(blocks, pair / 16, pair % 16);
  y[pair / 16 * 32 + pair % 16] = two.x;
  y[pair / 16 * 32 + pair % 16 + 16] = two.y;
}

static __device__ inline void unpack_group(int group, const uint8_t* packed, uint8_t& scale,
                                           uint8_t& minimum) {
  if (group < 4) {
    scale = packed[group] & 63, minimum = packed[group + 4] & 63;
  } else {
    scale = (packed[group + 4] & 15) | packed[group - 4] >> 6 << 4;
    minimum = packed[group + 4] >> 4 | packed[group] >> 6 << 4;
  }
}

__global__ void dequantize_super(const SuperBlock* __restrict__ blocks, float* __restrict__ y) {
  const SuperBlock& block = blocks[blockIdx.x];
  const int quarter = threadIdx.x / 8, first = threadIdx.x % 8 * 4;
  y += blockIdx.x * 256 + quarter * 64 + first;
  for (int high = 0; high < 2; ++high) {
    uint8_t scale, minimum;
    unpack_group(2 * quarter + high, block.packed, scale, minimum);
    const float step = __low2float(block.scale_and_minimum) * scale;
    const float base = __high2float(block.scale_and_minimum) * minimum;
    for (int j = 0; j < 4; ++j)
      y[32 * high + j] = step * (block.nibbles[32 * quarter + first + j] >> 4 * high & 15) - base;
  }
}

__global__ void matvec_4_by_8(const Block4* __restrict__ weights, const Block8Sum* __restrict__ x,
                              float* __restrict__ y, int blocks_per_row) {
  __shared__ float other_warp[32];
  const int t = threadIdx.y * 32 + threadIdx.x;
  float sum = 0;
  for (int b = t / 4; b < blocks_per_row; b += 16) {
    const Block4& w = weights[blockIdx.x * blocks_per_row + b];
    const int packed = word_of(w.nibbles, t % 4);
    const int* values = reinterpret_cast<const int*>(x[b].values);
    int dot = __dp4a(packed & 0x0f0f0f0f, values[t % 4], 0);
    dot = __dp4a(packed >> 4 & 0x0f0f0f0f, values[t % 4 + 4], dot);
    const float2 scale_and_sum = __half22float2(x[b].scale_and_sum);
    sum += float(w.scale) * (dot * scale_and_sum.x - 2 * scale_and_sum.y);
  }
  if (threadIdx.y == 1) other_warp[threadIdx.x] = sum;
  __syncthreads();
  if (threadIdx.y == 1) return;
  sum = lanes_sum(sum + other_warp[threadIdx.x]);
  if (threadIdx.x == 0) y[blockIdx.x] = sum;
}

static const __device__ int8_t levels[16] = {-120, -97, -77, -60, -44, -30, -18, -7,
                                             2,    12,  24,  37,  52,  70,  91,  115};

__global__ void lookup_nonlinear(const Block4* blocks, const int* x, int* dots) {
  const int packed = word_of(blocks[threadIdx.x / 4].nibbles, threadIdx.x % 4) & 0x0f0f0f0f;
  const int8_t* index = reinterpret_cast<const int8_t*>(&packed);
  const char4 four =
      make_char4(levels[index[0]], levels[index[1]], levels[index[2]], levels[index[3]]);
  dots[threadIdx.x] = __dp4a(*reinterpret_cast<const int*>(&four), x[threadIdx.x], 0);
}

__global__ void packed_integers(const unsigned* as, const unsigned* bs, unsigned* out) {
  const unsigned a = as[threadIdx.x], b = bs[threadIdx.x];
  const unsigned results[] = {__vsubss4(a, b),
                              __vsub4(a, b),
                              __vaddus4(a, b),
                              __vcmpeq4(a & 0x03030303, b & 0x03030303),
                              __vcmpne4(a & 0x01010101, 0),
                              __vabsdiffu4(a, b),
                              __vsadu4(a, b),
                              __vavgu4(a, b),
                              __vmaxs4(a, b),
                              __vminu2(a, b),
                              __vaddss2(a, b),
                              __vneg4(a),
                              __vcmpgts2(a, b),
                              __byte_perm(a, b, b & 0x7777),
                              __dp2a_lo(a, b, 5u),
                              unsigned(__vimax3_s32(a, b, a ^ b))};
  for (int i = 0; i < 16; ++i) out[i * 64 + threadIdx.x] = results[i];
}

template <int Block>
static __global__ void rms_norm(const float* x, float* y, const int cols, const float epsilon) {
  x += blockIdx.x * cols, y += blockIdx.x * cols;
  float squares = 0;
  for (int col = threadIdx.x; col < cols; col += Block) squares += x[col] * x[col];
  squares = lanes_sum(squares);
  if constexpr (Block > 32) {
    __shared__ float of_warp[Block / 32];
    if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = squares;
    __syncthreads();
    squares = lanes_sum<Block / 32>(of_warp[threadIdx.x % (Block / 32)]);
  }
  const float scale = rsqrtf(squares / cols + epsilon);
  for (int col = threadIdx.x; col < cols; col += Block) y[col] = scale * x[col];
}

struct Ramp {
  float ends[2];
};

template <class T, bool Split>
static __global__ void rope(const T* x, T* y, int cols, const int32_t* positions, float decay,
                            Ramp ramp, const float* factors) {
  const int pair = blockDim.y * blockIdx.y + threadIdx.y, row = blockIdx.x;
  if (2 * pair >= cols) return;
  const float mix = 1 - min(1.0f, max(0.0f, (pair - ramp.ends[0]) / (ramp.ends[1] - ramp.ends[0])));
  float angle = positions[row] * powf(decay, pair) / (factors ? factors[pair] : 1.0f);
  angle *= 0.5f * (1 - mix) + mix;
  const int i = row * cols + (Split ? pair : 2 * pair), j = i + (Split ? cols / 2 : 1);
  const float a = x[i], b = x[j];
  y[i] = a * cosf(angle) - b * sinf(angle);
  y[j] = a * sinf(angle) + b * cosf(angle);
}

__global__ void swiglu(const float* gate, const float* up, float* y, const int n) {
  const int i = blockDim.x * blockIdx.x + threadIdx.x;
  if (i < n) y[i] = gate[i] / (1.0f + expf(-gate[i])) * up[i];
}

__global__ void matvec_half2(const half2* a, const float2* x, float* y, int pairs) {
  half2 sum = __float2half2_rn(0);
  for (int i = threadIdx.x; i < pairs; i += 32)
    sum = __hfma2(a[blockIdx.x * pairs + i], __float22half2_rn(x[i]), sum);
  for (int step = 16; step > 0; step >>= 1) sum += __shfl_xor_sync(0xffffffff, sum, step);
  if (threadIdx.x == 0) y[blockIdx.x] = __low2float(sum) + __high2float(sum);
}

__global__ void half_functions(const half2* as, const half2* bs, half2* out) {
  const half2 a = as[threadIdx.x], b = bs[threadIdx.x];
  const half2 results[] = {
      __hmax2(a, b),        __habs2(a),
      __hneg2(b),           __hgt2(a, b),
      __hmul2_sat(a, b),    __hfma2_relu(a, b, a),
      __lowhigh2highlow(a), h2floor(a * __float2half2_rn(9)),
      __hsub2(a, b),        __halves2half2(__int2half_rn(threadIdx.x * 99), __hmin(a.x, b.y))};
  for (int i = 0; i < 10; ++i) out[i * 64 + threadIdx.x] = results[i];
}

__global__ void quantize_fp8(const float2* x, __nv_fp8x2_e4m3* narrow, __nv_fp8x2_e5m2* wide,
                             float2* back, float scale) {
  const int i = blockDim.x * blockIdx.x + threadIdx.x;
  const float2 scaled = {x[i].x * scale, x[i].y * scale};
  narrow[i] = __nv_fp8x2_e4m3(scaled);
  wide[i] = __nv_fp8x2_e5m2(scaled);
  back[i] = float2(narrow[i]);
}

enum class Order { Rising, Falling };

template <Order order>
static __global__ void argsort(const float* x, int* out, const int cols, int padded) {
  extern __shared__ int index[];
  const int col = threadIdx.x;
  x += blockIdx.y * cols;
  const auto after = [&](int a, int b) {
    return a >= cols || (b < cols && (order == Order::Rising ? x[a] > x[b] : x[a] < x[b]));
  };
  index[col] = col;
  __syncthreads();
  for (int size = 2; size <= padded; size *= 2) {
    for (int gap = size / 2; gap > 0; gap /= 2) {
      if (const int other = col ^ gap; other > col) {
        const int a = index[col], b = index[other];
        if ((col & size) == 0 ? after(a, b) : after(b, a)) index[col] = b, index[other] = a;
      }
      __syncthreads();
    }
  }
  if (col < cols) out[blockIdx.y * cols + col] = index[col];
}

__global__ void top_experts(const float* logits, int* chosen, float* weights) {
  const int row = blockIdx.x * blockDim.y + threadIdx.y;
  float mine[2] = {logits[row * 64 + threadIdx.x], logits[row * 64 + 32 + threadIdx.x]};
  for (int k = 0; k < 4; ++k) {
    int expert = threadIdx.x + (mine[1] > mine[0] ? 32 : 0);
    float best = fmaxf(mine[0], mine[1]);
    for (int step = 16; step > 0; step /= 2) {
      const float value = __shfl_xor_sync(0xffffffff, best, step);
      const int other = __shfl_xor_sync(0xffffffff, expert, step);
      if (value > best || (value == best && other < expert)) best = value, expert = other;
    }
    if (expert % 32 != threadIdx.x) continue;
    mine[expert / 32] = -INFINITY;
    chosen[row * 4 + k] = expert;
    weights[row * 4 + k] = best;
  }
}

__global__ void copy_strided(const char* from, char* to, int64_t n, int64_t length0,
                             int64_t length1, int64_t bytes0, int64_t bytes1, int64_t bytes2) {
  const int64_t i = int64_t(blockDim.x) * blockIdx.x + threadIdx.x;
  if (i >= n) return;
  const int64_t offset =
      i % length0 * bytes0 + i / length0 % length1 * bytes1 + i / (length0 * length1) * bytes2;
  reinterpret_cast<half*>(to)[i] = __float2half(*reinterpret_cast<const float*>(from + offset));
}

// One query a block. The softmax is rescaled as each tile of keys arrives.
__global__ void flash_attention_vector(const float2* q, const half2* k, const half2* v, float* out,
                                       int keys, float scale) {
  __shared__ float scores[32];
  const int lane = threadIdx.x, t = threadIdx.y * 32 + lane;
  const float2 query = q[blockIdx.x * 32 + lane];
  float top = -INFINITY, total = 0, result = 0;
  for (int first = 0; first < keys; first += 32) {
    for (int i = threadIdx.y; i < 32; i += 2) {
      const float2 key = __half22float2(k[(first + i) * 32 + lane]);
      const float dot = lanes_sum(query.x * key.x + query.y * key.y);
      if (lane == 0) scores[i] = dot * scale;
    }
    __syncthreads();
    const float new_top = fmaxf(top, lanes_max(scores[lane]));
    const float weight = expf(scores[lane] - new_top), shrink = expf(top - new_top);
    total = total * shrink + lanes_sum(weight);
    result *= shrink;
    top = new_top;
    for (int i = 0; i < 32; ++i)
      result += __shfl_sync(0xffffffff, weight, i) *
                float(reinterpret_cast<const half*>(v)[(first + i) * 64 + t]);
    __syncthreads();
  }
  out[blockIdx.x * 64 + t] = result / total;
}
