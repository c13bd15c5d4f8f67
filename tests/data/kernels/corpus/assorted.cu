// Rarer instructions, and kernels from other fields.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

template <bool Cached>
__global__ void copy_padded(const float4* in, float* out, int pitch) {
  __shared__ __align__(128) float4 rows[96];
  const int t = threadIdx.x;
  const unsigned to = __cvta_generic_to_shared(&rows[t / 2 * pitch + t % 2]);
  if (Cached)
    asm volatile("cp.async.ca.shared.global [%0], [%1], 16;" ::"r"(to), "l"(in + t));
  else
    asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16;" ::"r"(to), "l"(in + t));
  asm volatile("cp.async.wait_all;" ::: "memory");
  __syncthreads();
  out[t] = rows[(31 - t / 2) * pitch + t % 2].y;
}

__global__ void cache_hints(const float* in, float* out, unsigned* tops) {
  const int t = threadIdx.x;
  unsigned long long policy;
  float2 two;
  asm volatile("prefetch.global.L2 [%0];" ::"l"(in + 512 + t));
  asm("createpolicy.fractional.L2::evict_first.b64 %0, 1.0;" : "=l"(policy));
  asm("ld.global.nc.L1::no_allocate.L2::cache_hint.v2.f32 {%0, %1}, [%2], %3;"
      : "=f"(two.x), "=f"(two.y)
      : "l"(in + 2 * t), "l"(policy));
  __stwt(out + t, two.x + __ldcg(in + 200 + t));
  __stcg(out + 64 + t, two.y + __ldlu(in + 300 + t));
  __stwb(out + 128 + t, __ldcv(in + 400 + t));
  asm volatile("red.relaxed.gpu.global.max.u32 [%0], %1;" ::"l"(tops + t % 4),
               "r"(__float_as_uint(two.x)));
}

__global__ void vector_atomics(const float4* in, float4* sums, unsigned short* shorts,
                               unsigned long long* longs) {
  const int i = blockIdx.x * 32 + threadIdx.x;
  atomicAdd(&sums[i % 4], in[i]);
  atomicCAS(&shorts[i], (unsigned short)(i & ~1), (unsigned short)(1000 + i));
  longs[i] += atomicExch(&longs[i], 1ull << i);
}

// A nibble under the exponent of 1024 is a half, with no conversion.
__global__ void nibbles_to_halves(const unsigned* packed, const half* scales, uint4* out) {
  const half2 scale = __half2half2(scales[threadIdx.x]);
  unsigned pairs[4];
  for (int i = 0; i < 4; ++i) {
    asm("lop3.b32 %0, %1, 0x000f000f, 0x64006400, %2;"
        : "=r"(pairs[i])
        : "r"(packed[threadIdx.x] >> 4 * i), "n"((0xf0 & 0xcc) | 0xaa));
    asm("sub.f16x2 %0, %0, %1;" : "+r"(pairs[i]) : "r"(0x64086408));
    reinterpret_cast<half2&>(pairs[i]) *= scale;
  }
  out[threadIdx.x] = {pairs[0], pairs[1], pairs[2], pairs[3]};
}

__global__ void short_float_maths(const float* in, half* halves, __nv_bfloat16* brains) {
  const half h = in[threadIdx.x];
  const __nv_bfloat16 b = in[threadIdx.x];
  const half of_half[] = {hexp(h), hlog(h), hsqrt(h),          hrsqrt(h),
                          hrcp(h), hsin(h), __hdiv(half(3), h)};
  const __nv_bfloat16 of_brain[] = {hexp(b), hsqrt(b), hlog2(b), __hfma(b, b, -b),
                                    b / __nv_bfloat16(7)};
  for (int i = 0; i < 7; ++i) halves[i * 64 + threadIdx.x] = of_half[i];
  for (int i = 0; i < 5; ++i) brains[i * 64 + threadIdx.x] = of_brain[i];
}

__global__ void mma_other_types(const unsigned* brains, const unsigned* eights, float4* out) {
  const int t = threadIdx.x;
  float4 d = {1, 2, 3, 4};
  asm("mma.sync.aligned.m16n8k8.row.col.f32.bf16.bf16.f32 {%0, %1, %2, %3}, {%4, %5}, {%6}, "
      "{%0, %1, %2, %3};"
      : "+f"(d.x), "+f"(d.y), "+f"(d.z), "+f"(d.w)
      : "r"(brains[t]), "r"(brains[32 + t]), "r"(brains[64 + t]));
  out[t] = d;
  asm("mma.sync.aligned.m16n8k32.row.col.f32.e4m3.e4m3.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, "
      "{%8, %9}, {%0, %1, %2, %3};"
      : "+f"(d.x), "+f"(d.y), "+f"(d.z), "+f"(d.w)
      : "r"(eights[t]), "r"(eights[32 + t]), "r"(eights[64 + t]), "r"(eights[96 + t]),
        "r"(eights[128 + t]), "r"(eights[160 + t]));
  out[32 + t] = d;
}

struct Strides {
  int of_axis[4];
};

__device__ __noinline__ int offset_of(const Strides& strides, int i) {
  int offset = 0;
  for (int axis = 0; i > 0; ++axis, i /= 3) offset += i % 3 * strides.of_axis[axis];
  return offset;
}

__global__ void grid_constant(const float* in, const __grid_constant__ Strides strides,
                              float* out) {
  out[threadIdx.x] = in[offset_of(strides, threadIdx.x)];
}

__global__ void products_of_128_bits(const unsigned long long* bases, unsigned long long* out,
                                     unsigned long long modulus) {
  unsigned long long power = 1, base = bases[threadIdx.x];
  for (int exponent = 5 + threadIdx.x; exponent > 0; exponent /= 2) {
    if (exponent % 2) power = (unsigned __int128)power * base % modulus;
    base = (unsigned __int128)base * base % modulus;
  }
  out[threadIdx.x] = power;
}

__global__ void philox_dropout(const float4* in, float4* out, unsigned seed, float rate) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  uint4 c = {i, 0, 0, 0};
  for (unsigned round = 0; round < 10; ++round)
    c = {__umulhi(0xcd9e8d57, c.z) ^ c.y ^ (seed + round * 0x9e3779b9), 0xcd9e8d57 * c.z,
         __umulhi(0xd2511f53, c.x) ^ c.w ^ round * 0xbb67ae85, 0xd2511f53 * c.x};
  const auto kept = [&](float x, unsigned bits) {
    return bits * 0x1p-32f < rate ? 0 : x / (1 - rate);
  };
  const float4 x = in[i];
  out[i] = {kept(x.x, c.x), kept(x.y, c.y), kept(x.z, c.z), kept(x.w, c.w)};
}

__global__ void selective_scan(const float* x, const float* steps, const float* mix, float* y,
                               int length) {
  const int channel = blockIdx.x * 32 + threadIdx.x;
  float state[4] = {};
  for (int t = 0; t < length; ++t) {
    const float raw = steps[t * 64 + channel], step = raw <= 20 ? log1pf(expf(raw)) : raw;
    float sum = 0;
    for (int k = 0; k < 4; ++k) {
      state[k] = state[k] * expf(-step * (k + 1)) + mix[t * 8 + k] * step * x[t * 64 + channel];
      sum += state[k] * mix[t * 8 + 4 + k];
    }
    y[t * 64 + channel] = sum;
  }
}

__global__ void trace_rays(const float4* spheres, unsigned char* image, int count) {
  const int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
  const float scale = rnorm3df(x - 15.5f, y - 7.5f, 24);
  const float3 ray = {(x - 15.5f) * scale, (y - 7.5f) * scale, 24 * scale};
  float nearest = 1e9f, shade = 0.1f;
  for (int i = 0; i < count; ++i) {
    const float4 s = spheres[i];
    const float along = ray.x * s.x + ray.y * s.y + ray.z * (s.z + 3);
    const float inside = s.w * s.w + along * along - s.x * s.x - s.y * s.y - (s.z + 3) * (s.z + 3);
    if (inside < 0 || along - sqrtf(inside) >= nearest) continue;
    nearest = along - sqrtf(inside);
    shade = sqrtf(inside) / fabsf(s.w);
  }
  image[y * 32 + x] = __float2uint_rn(255 * __powf(__saturatef(shade), 1 / 2.2f));
}

__global__ void cholesky(const double* noise, double* out) {
  __shared__ double a[16][17];
  const int col = threadIdx.x, row = threadIdx.y;
  a[row][col] = noise[row * 16 + col] + noise[col * 16 + row] + (row == col ? 40 : 0);
  for (int k = 0; k < 16; ++k) {
    __syncthreads();
    const double pivot = sqrt(a[k][k]), left = a[row][k] / pivot, top = a[col][k] / pivot;
    __syncthreads();
    if (col == k && row >= k) a[row][col] = left;
    if (col > k && row >= col) a[row][col] -= left * top;
  }
  out[row * 16 + col] = row >= col ? a[row][col] : 0;
}

__global__ void resize_bilinear(const uchar4* in, float* out, int2 from, int2 to) {
  const int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
  if (x >= to.x || y >= to.y) return;
  float column, row;
  const float u = modff(float(x) * (from.x - 1) / to.x, &column),
              v = modff(float(y) * (from.y - 1) / to.y, &row);
  const uchar4* p = in + int(row) * from.x + int(column);
  out[y * to.x + x] =
      (1 - v) * ((1 - u) * p[0].y + u * p[1].y) + v * ((1 - u) * p[from.x].y + u * p[from.x + 1].y);
}

__global__ void queens(unsigned* solutions) {
  unsigned columns[8] = {}, rising[8] = {}, falling[8] = {}, open[8];
  open[0] = 1 << threadIdx.x % 7;
  for (int row = 0; row >= 0;) {
    if (open[row] == 0) {
      --row;
      continue;
    }
    const unsigned bit = open[row] & -open[row];
    open[row] ^= bit;
    if (row == 6) {
      atomicAdd(solutions, 1);
      continue;
    }
    columns[row + 1] = columns[row] | bit;
    rising[row + 1] = (rising[row] | bit) << 1;
    falling[row + 1] = (falling[row] | bit) >> 1;
    ++row;
    open[row] =
        ~(columns[row] | rising[row] | falling[row]) & (row == 1 ? 1 << threadIdx.x / 7 : 127);
  }
}

__global__ void heap(int* data) {
  const int n = data[threadIdx.x] + 1;
  int* squares = new int[n];
  for (int i = 0; i < n; ++i) squares[i] = i * i;
  data[threadIdx.x] = squares[n / 2] + squares[n - 1];
  delete[] squares;
}
