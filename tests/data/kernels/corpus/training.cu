// The kernels that train a transformer.
#include <cuda_bf16.h>
#include <float.h>
#include <math.h>
#include <stdint.h>

typedef __nv_bfloat16 floatX;

// Sixteen bytes that move in one access.
template <class T>
struct alignas(16) Pack {
  static constexpr int size = 16 / sizeof(T);
  T at[size];

  __device__ static Pack from(int4 bits) {
    Pack pack;
    memcpy(&pack, &bits, sizeof bits);
    return pack;
  }
  __device__ int4 bits() const {
    int4 result;
    memcpy(&result, this, sizeof result);
    return result;
  }
};

template <class T>
__device__ Pack<T> load(const T* address) {
  return Pack<T>::from(*reinterpret_cast<const int4*>(address));
}

template <class T>
__device__ Pack<T> load_streaming(const T* address) {
  return Pack<T>::from(__ldcs(reinterpret_cast<const int4*>(address)));
}

template <class T>
__device__ void store_streaming(T* address, Pack<T> pack) {
  __stcs(reinterpret_cast<int4*>(address), pack.bits());
}

__device__ inline float warp_sum(float value) {
  for (int step = 16; step > 0; step /= 2) value += __shfl_xor_sync(0xffffffff, value, step);
  return value;
}

__device__ inline float warp_max(float value) {
  for (int step = 16; step > 0; step /= 2)
    value = fmaxf(value, __shfl_xor_sync(0xffffffff, value, step));
  return value;
}

template <float (*Reduce)(float)>
__device__ float block_reduce(float value, float neutral) {
  __shared__ float of_warp[32];
  const int lane = threadIdx.x % 32;
  value = Reduce(value);
  if (lane == 0) of_warp[threadIdx.x / 32] = value;
  __syncthreads();
  value = Reduce(lane < blockDim.x / 32 ? of_warp[lane] : neutral);
  __syncthreads();
  return value;
}

__global__ void encoder_forward(floatX* out, const int* tokens, const floatX* words,
                                const floatX* positions, int B, int T, int C) {
  const int i = (blockIdx.x * blockDim.x + threadIdx.x) * Pack<floatX>::size;
  if (i >= B * T * C) return;
  const int c = i % C, t = i / C % T;
  const auto word = load_streaming(words + tokens[i / C] * C + c);
  const auto position = load_streaming(positions + t * C + c);
  Pack<floatX> sum;
  for (int k = 0; k < sum.size; ++k) sum.at[k] = floatX(float(word.at[k]) + float(position.at[k]));
  store_streaming(out + i, sum);
}

__global__ void encoder_backward(float* d_words, float* d_positions, const float* d_out,
                                 const int* tokens, int B, int T, int C) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= B * T * C) return;
  atomicAdd(d_words + tokens[i / C] * C + i % C, d_out[i]);
  atomicAdd(d_positions + i / C % T * C + i % C, d_out[i]);
}

__global__ void layernorm_forward(float* __restrict__ out, float* __restrict__ means,
                                  float* __restrict__ scales, const float* __restrict__ in,
                                  const float* __restrict__ weight, const float* __restrict__ bias,
                                  int N, int C) {
  const int lane = threadIdx.x % 32, row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  if (row >= N) return;
  const float* x = in + row * C;
  float sum = 0;
  for (int c = lane; c < C; c += 32) sum += x[c];
  const float mean = warp_sum(sum) / C;
  sum = 0;
  for (int c = lane; c < C; c += 32) sum += (x[c] - mean) * (x[c] - mean);
  const float scale = rsqrtf(warp_sum(sum) / C + 1e-5f);
  if (lane == 0) __stcs(means + row, mean), __stcs(scales + row, scale);
  for (int c = lane; c < C; c += 32)
    __stcs(out + row * C + c, scale * (__ldcs(x + c) - mean) * weight[c] + bias[c]);
}

__global__ void layernorm_backward(float* d_in, float* d_weight, float* d_bias, const float* d_out,
                                   const float* in, const float* weight, const float* means,
                                   const float* scales, int C) {
  extern __shared__ float sums[];
  const int lane = threadIdx.x % 32, row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  for (int c = threadIdx.x; c < 2 * C; c += blockDim.x) sums[c] = 0;
  __syncthreads();
  d_in += row * C, d_out += row * C, in += row * C;
  const float mean = means[row], scale = scales[row];
  float plain = 0, weighted = 0;
  for (int c = lane; c < C; c += 32) {
    plain += weight[c] * d_out[c];
    weighted += weight[c] * d_out[c] * (in[c] - mean) * scale;
  }
  plain = warp_sum(plain) / C, weighted = warp_sum(weighted) / C;
  for (int c = lane; c < C; c += 32) {
    const float normal = (in[c] - mean) * scale;
    atomicAdd(&sums[c], d_out[c]);
    atomicAdd(&sums[C + c], normal * d_out[c]);
    d_in[c] += (weight[c] * d_out[c] - plain - normal * weighted) * scale;
  }
  __syncthreads();
  for (int c = threadIdx.x; c < C; c += blockDim.x)
    atomicAdd(d_bias + c, sums[c]), atomicAdd(d_weight + c, sums[C + c]);
}

__global__ void residual_layernorm(floatX* residual, floatX* normed, const floatX* a,
                                   const floatX* b, const floatX* weight, int C) {
  using P = Pack<floatX>;
  extern __shared__ __align__(16) char pool[];
  P* weights = reinterpret_cast<P*>(pool);
  P* kept = weights + (1 + threadIdx.y) * C / P::size;
  for (int c = (threadIdx.y * 32 + threadIdx.x) * P::size; c < C; c += blockDim.y * 32 * P::size)
    weights[c / P::size] = load(weight + c);
  __syncthreads();
  const size_t row = size_t(blockIdx.x * blockDim.y + threadIdx.y) * C;
  float sum = 0, squares = 0;
  for (int c = threadIdx.x * P::size; c < C; c += 32 * P::size) {
    P x = load_streaming(a + row + c);
    const P y = load_streaming(b + row + c);
    for (int k = 0; k < P::size; ++k) {
      x.at[k] = x.at[k] + y.at[k];
      sum += float(x.at[k]), squares += float(x.at[k]) * float(x.at[k]);
    }
    store_streaming(residual + row + c, x);
    kept[c / P::size] = x;
  }
  const float mean = warp_sum(sum) / C;
  const float scale = 1 / sqrtf(warp_sum(squares) / C - mean * mean + 1e-5f);
  for (int c = threadIdx.x * P::size; c < C; c += 32 * P::size) {
    P x = kept[c / P::size];
    const P w = weights[c / P::size];
    for (int k = 0; k < P::size; ++k) x.at[k] = (float(x.at[k]) - mean) * scale * float(w.at[k]);
    store_streaming(normed + row + c, x);
  }
}

#define GELU_SCALE sqrtf(2.0f / M_PI)

__global__ void gelu_forward(floatX* out, const floatX* in) {
  const int i = (blockIdx.x * blockDim.x + threadIdx.x) * Pack<floatX>::size;
  auto pack = load_streaming(in + i);
  for (floatX& value : pack.at) {
    const float x = 3 * float(value);
    value = floatX(0.5f * x * (1 + tanhf(GELU_SCALE * (x + 0.044715f * x * x * x))));
  }
  store_streaming(out + i, pack);
}

__global__ void gelu_backward(float* d_in, const float* in, const float* d_out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const float x = in[i], inner = GELU_SCALE * (x + 0.044715f * x * x * x);
  const float secant = 1 / coshf(inner);
  d_in[i] = d_out[i] * 0.5f *
            (1 + tanhf(inner) + x * secant * secant * GELU_SCALE * (1 + 0.134145f * x * x));
}

__global__ void softmax_causal(float* out, const float* in, float temperature, int T) {
  const int lane = threadIdx.x % 32;
  const int row = (gridDim.x - 1 - blockIdx.x) * (blockDim.x / 32) + threadIdx.x / 32;
  const float* x = in + row * T;
  float top = -FLT_MAX, sum = 0;
  for (int i = lane; i <= row; i += 32) {
    const float old = top;
    top = fmaxf(top, x[i]);
    sum = sum * expf(temperature * (old - top)) + expf(temperature * (x[i] - top));
  }
  const float row_top = warp_max(top);
  const float norm = 1 / warp_sum(sum * expf(temperature * (top - row_top)));
  for (int i = lane; i <= row; i += 32)
    __stcs(out + row * T + i, expf(temperature * (__ldcs(x + i) - row_top)) * norm);
}

__global__ void softmax_backward(float* d_scores, const float* d_weights, const float* weights,
                                 int T, float scale) {
  const int t = blockIdx.x, row = (blockIdx.y * T + t) * T;
  float dot = 0;
  for (int i = threadIdx.x; i <= t; i += blockDim.x) dot += weights[row + i] * d_weights[row + i];
  dot = block_reduce<warp_sum>(dot, 0);
  for (int i = threadIdx.x; i <= t; i += blockDim.x)
    d_scores[row + i] = scale * weights[row + i] * (d_weights[row + i] - dot);
}

__global__ void split_heads(float* q, float* k, float* v, const float* in, int B, int T, int heads,
                            int d) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= B * heads * T * d) return;
  const int b = i / (heads * T * d), head = i / (T * d) % heads, t = i / d % T;
  const float* from = in + ((b * T + t) * 3 * heads + head) * d + i % d;
  q[i] = __ldcs(from);
  k[i] = __ldcs(from + heads * d);
  v[i] = __ldcs(from + 2 * heads * d);
}

__global__ void attention_scores(float* scores, const float* qkv, int T, int C, int heads) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= heads * T * T) return;
  const int key = i % T, query = i / T % T, head = i / (T * T), d = C / heads;
  if (key > query) {
    scores[i] = -INFINITY;
    return;
  }
  float dot = 0;
  for (int c = head * d; c < (head + 1) * d; ++c)
    dot += qkv[query * 3 * C + c] * qkv[key * 3 * C + C + c];
  scores[i] = dot * (1.0 / sqrtf(d));
}

__global__ void __launch_bounds__(128, 2)
    classifier(floatX* logits, float* losses, const int* targets, int V, int padded) {
  const int64_t row = blockIdx.x;
  floatX* x = logits + row * padded;
  float top = -INFINITY, sum = 0;
  for (int i = threadIdx.x; i < V; i += blockDim.x) top = fmaxf(top, x[i]);
  top = block_reduce<warp_max>(top, -INFINITY);
  for (int i = threadIdx.x; i < V; i += blockDim.x) sum += expf(float(x[i]) - top);
  sum = block_reduce<warp_sum>(sum, 0);
  if (threadIdx.x == 0) losses[row] -= logf(expf(float(x[targets[row]]) - top) / sum);
  __syncthreads();
  for (int i = threadIdx.x; i < V; i += blockDim.x)
    x[i] = (expf(float(x[i]) - top) / sum - (i == targets[row])) / gridDim.x;
}

__global__ void cross_entropy(float* losses, const float* odds, const int* targets, int n, int V) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) losses[i] = -logf(odds[i * V + targets[i]]);
}

__device__ inline float blend(float from, float to, float weight) {
  return fma(weight, to, fma(-weight, from, from));
}

// Rounds up with a probability that equals the dropped fraction.
__device__ floatX rounded_at_random(float value, uint32_t noise) {
  noise = (noise ^ noise >> 15) * 0x2c1b3c6du;
  noise = (noise ^ noise >> 12) * 0x297a2d39u;
  return __float2bfloat16_rz(__uint_as_float(__float_as_uint(value) + (noise >> 16)));
}

__global__ void adamw(floatX* rounded, float* weights, const floatX* gradients, float* m, float* v,
                      size_t n, float rate, float beta1, float beta2, float decay, unsigned seed) {
  const size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const float g = gradients[i];
  const float first = m[i] = blend(g, m[i], beta1), second = v[i] = blend(g * g, v[i], beta2);
  weights[i] -=
      rate * (first / (1 - beta1) / (sqrtf(second / (1 - beta2)) + 1e-8f) + decay * weights[i]);
  rounded[i] = rounded_at_random(weights[i], seed + i);
}

__global__ void gradient_norm(float* out, const floatX* data, size_t n) {
  float sum = 0;
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    sum += float(data[i]) * float(data[i]);
  sum = block_reduce<warp_sum>(sum, 0);
  if (threadIdx.x == 0) out[blockIdx.x] += sum;
}

__global__ void bias_backward(__nv_bfloat162* d_bias, const floatX* d_out, int rows, int C) {
  __shared__ float parts[2][4][8];
  const int c = (blockIdx.x * 4 + threadIdx.x) * 8;
  float sums[8] = {};
  for (int row = threadIdx.z * 8 + threadIdx.y; row < rows; row += 16) {
    const auto pack = load(d_out + row * C + c);
    for (int k = 0; k < 8; ++k) sums[k] += float(pack.at[k]);
  }
  for (int k = 0; k < 8; ++k) {
    for (int step = 16; step >= 4; step /= 2)
      sums[k] += __shfl_down_sync(0xffffffff, sums[k], step);
    if (threadIdx.y == 0) parts[threadIdx.z][threadIdx.x][k] = sums[k];
  }
  __syncthreads();
  if (threadIdx.z > 0 || threadIdx.y >= 4) return;
  const float *a = &parts[0][threadIdx.x][2 * threadIdx.y],
              *b = &parts[1][threadIdx.x][2 * threadIdx.y];
  atomicAdd(d_bias + c / 2 + threadIdx.y, __floats2bfloat162_rn(a[0] + b[0], a[1] + b[1]));
}
