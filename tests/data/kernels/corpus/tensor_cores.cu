// Matrix instructions, through wmma and through inline PTX.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <mma.h>

namespace wmma = nvcuda::wmma;

// One warp computes C = 2 A B + C for one tile, with B stored by columns.
template <class In, class Sum, int M, int N, int K>
__global__ void wmma_tile(const In* a, const In* b, Sum* c, int depth) {
  wmma::fragment<wmma::matrix_a, M, N, K, In, wmma::row_major> a_part;
  wmma::fragment<wmma::matrix_b, M, N, K, In, wmma::col_major> b_part;
  wmma::fragment<wmma::accumulator, M, N, K, Sum> sum, old;
  wmma::fill_fragment(sum, Sum(0));
  for (int k = 0; k < depth; k += K) {
    wmma::load_matrix_sync(a_part, a + k, depth);
    wmma::load_matrix_sync(b_part, b + k, depth);
    wmma::mma_sync(sum, a_part, b_part, sum);
  }
  wmma::load_matrix_sync(old, c, N, wmma::mem_row_major);
  for (int i = 0; i < sum.num_elements; ++i) sum.x[i] = Sum(2) * sum.x[i] + old.x[i];
  wmma::store_matrix_sync(c, sum, N, wmma::mem_row_major);
}

__global__ void wmma_tf32(const float* a, const float* b, float* c, int depth) {
  wmma::fragment<wmma::matrix_a, 16, 16, 8, wmma::precision::tf32, wmma::row_major> a_part;
  wmma::fragment<wmma::matrix_b, 16, 16, 8, wmma::precision::tf32, wmma::row_major> b_part;
  wmma::fragment<wmma::accumulator, 16, 16, 8, float> sum;
  wmma::fill_fragment(sum, 0.0f);
  for (int k = 0; k < depth; k += 8) {
    wmma::load_matrix_sync(a_part, a + k, depth);
    wmma::load_matrix_sync(b_part, b + k * 16, 16);
    for (float& x : a_part.x) x = wmma::__float_to_tf32(x);
    for (float& x : b_part.x) x = wmma::__float_to_tf32(x);
    wmma::mma_sync(sum, a_part, b_part, sum);
  }
  wmma::store_matrix_sync(c, sum, 16, wmma::mem_col_major);
}

__global__ void wmma_staged(const half* a, const half* b, half* c, int depth) {
  __shared__ __align__(32) half a_tile[32][40], b_tile[32][40];
  __shared__ __align__(32) float c_tile[32][32];
  const int t = threadIdx.x, row = t / 64 * 16, col = t / 32 % 2 * 16;
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a_part;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> b_part;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum;
  wmma::fill_fragment(sum, 0.0f);
  for (int first = 0; first < depth; first += 32) {
    *(int4*)&a_tile[t / 4][t % 4 * 8] = *(const int4*)&a[t / 4 * depth + first + t % 4 * 8];
    *(int4*)&b_tile[t / 4][t % 4 * 8] = *(const int4*)&b[(first + t / 4) * 32 + t % 4 * 8];
    __syncthreads();
    for (int k = 0; k < 32; k += 16) {
      wmma::load_matrix_sync(a_part, &a_tile[row][k], 40);
      wmma::load_matrix_sync(b_part, &b_tile[k][col], 40);
      wmma::mma_sync(sum, a_part, b_part, sum);
    }
    __syncthreads();
  }
  wmma::store_matrix_sync(&c_tile[row][col], sum, 32, wmma::mem_row_major);
  __syncthreads();
  for (int i = t; i < 1024; i += 128) c[i] = c_tile[i / 32][i % 32];
}

__device__ inline unsigned shared_address(const void* p) { return __cvta_generic_to_shared(p); }

__device__ inline void copy_16(void* to, const void* from, bool inside = true) {
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(shared_address(to)), "l"(from),
               "r"(inside ? 16 : 0));
}

__device__ inline void load_4(unsigned (&r)[4], const void* row) {
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3])
               : "r"(shared_address(row)));
}

__device__ inline void load_4_transposed(unsigned (&r)[4], const void* row) {
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3])
               : "r"(shared_address(row)));
}

__device__ inline void multiply(float (&d)[4], const unsigned (&a)[4], unsigned b0, unsigned b1) {
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, "
      "{%8, %9}, {%0, %1, %2, %3};"
      : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
}

// Two stages of asynchronous copies. Rows past the end arrive as zeros.
__global__ void mma_pipelined(const half* a, const half* b, float* c, int rows, int depth) {
  __shared__ __align__(16) half a_tile[2][32][24], b_tile[2][16][24];
  const int t = threadIdx.x, lane = t % 32, warp = t / 32;
  const auto fetch = [&](int k) {
    const int stage = k / 16 % 2;
    copy_16(&a_tile[stage][t / 2][t % 2 * 8], a + t / 2 * depth + k + t % 2 * 8, t / 2 < rows);
    if (t < 32) copy_16(&b_tile[stage][t / 2][t % 2 * 8], b + (k + t / 2) * 16 + t % 2 * 8);
  };
  float sums[2][4] = {};
  fetch(0);
  asm volatile("cp.async.commit_group;");
  for (int k = 0; k < depth; k += 16) {
    if (k + 16 < depth) fetch(k + 16);
    asm volatile("cp.async.commit_group;\ncp.async.wait_group 1;" ::: "memory");
    __syncthreads();
    unsigned a_part[4], b_part[4];
    load_4(a_part, &a_tile[k / 16 % 2][warp * 16 + lane % 16][lane / 16 * 8]);
    load_4_transposed(b_part, &b_tile[k / 16 % 2][lane % 16][lane / 16 * 8]);
    multiply(sums[0], a_part, b_part[0], b_part[1]);
    multiply(sums[1], a_part, b_part[2], b_part[3]);
    __syncthreads();
  }
  for (int n = 0; n < 2; ++n)
    for (int i = 0; i < 4; i += 2)
      *(float2*)&c[(warp * 16 + lane / 4 + i * 4) * 16 + n * 8 + lane % 4 * 2] = {sums[n][i],
                                                                                  sums[n][i + 1]};
}

__global__ void mma_bytes(const int* a, const int* b, int4* c) {
  const int at = threadIdx.x / 4 * 8 + threadIdx.x % 4;
  int4 d = {1, 2, 3, 4};
  asm("mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, "
      "{%8, %9}, {%0, %1, %2, %3};"
      : "+r"(d.x), "+r"(d.y), "+r"(d.z), "+r"(d.w)
      : "r"(a[at]), "r"(a[at + 64]), "r"(a[at + 4]), "r"(a[at + 68]), "r"(b[at]), "r"(b[at + 4]));
  c[threadIdx.x] = d;
}

__global__ void matrix_moves(const uint4* in, uint4* out) {
  __shared__ uint4 rows[32];
  uint4 r = in[threadIdx.x];
  asm("movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;" : "+r"(r.y));
  asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(
                   shared_address(&rows[threadIdx.x ^ 5])),
               "r"(r.x), "r"(r.y), "r"(r.z), "r"(r.w)
               : "memory");
  __syncwarp();
  out[threadIdx.x] = rows[threadIdx.x];
}

// Sixteen queries of 16 dimensions. The scores stay in registers and become the next left operand.
__global__ void flash_attention_mma(const half* q, const half* k, const half* v, float* out,
                                    int keys) {
  __shared__ __align__(16) half tiles[3][16][24];
  const int lane = threadIdx.x;
  const auto stage = [&](int tile, const half* from) {
    *(int4*)&tiles[tile][lane / 2][lane % 2 * 8] = ((const int4*)from)[lane];
  };
  unsigned query[4], key[4], value[4], weights[4];
  float result[2][4] = {}, top[2] = {-1e30f, -1e30f}, total[2] = {};
  stage(0, q);
  for (int first = 0; first < keys; first += 16) {
    stage(1, k + first * 16);
    stage(2, v + first * 16);
    __syncwarp();
    load_4(query, &tiles[0][lane % 16][lane / 16 * 8]);
    load_4(key, &tiles[1][lane % 16][lane / 16 * 8]);
    load_4_transposed(value, &tiles[2][lane % 16][lane / 16 * 8]);
    __syncwarp();
    float s[2][4] = {};
    multiply(s[0], query, key[0], key[2]);
    multiply(s[1], query, key[1], key[3]);
    for (int r = 0; r < 2; ++r) {
      float best = fmaxf(fmaxf(s[0][2 * r], s[0][2 * r + 1]), fmaxf(s[1][2 * r], s[1][2 * r + 1]));
      for (int step = 1; step < 4; step *= 2) best = fmaxf(best, __shfl_xor_sync(~0u, best, step));
      best = fmaxf(best, top[r]);
      const float shrink = exp2f(top[r] - best);
      top[r] = best;
      total[r] *= shrink;
      for (int n = 0; n < 2; ++n) {
        const half2 p = __floats2half2_rn(exp2f(s[n][2 * r] - best), exp2f(s[n][2 * r + 1] - best));
        weights[2 * n + r] = *(const unsigned*)&p;
        total[r] += float(p.x) + float(p.y);
        result[n][2 * r] *= shrink, result[n][2 * r + 1] *= shrink;
      }
    }
    multiply(result[0], weights, value[0], value[1]);
    multiply(result[1], weights, value[2], value[3]);
  }
  for (int r = 0; r < 2; ++r) {
    for (int step = 1; step < 4; step *= 2) total[r] += __shfl_xor_sync(~0u, total[r], step);
    for (int i = 0; i < 4; ++i)
      out[(lane / 4 + 8 * r) * 16 + i / 2 * 8 + lane % 4 * 2 + i % 2] =
          result[i / 2][2 * r + i % 2] / total[r];
  }
}
