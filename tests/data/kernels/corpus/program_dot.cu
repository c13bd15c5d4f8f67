// A whole program in the manner of C, with its own header.
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>

#include "program_common.cuh"

#ifndef THREADS
#define THREADS 256
#endif

__global__ void dot(const real* a, const real* b, real* partial, uint n) {
  __shared__ real cache[THREADS];
  real sum = 0;
  GRID_STRIDE(i, n) sum += a[i] * b[i];
  cache[threadIdx.x] = sum;
  for (uint half = ceil_div(THREADS, 2); half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) cache[threadIdx.x] += cache[threadIdx.x + half];
  }
  if (threadIdx.x == 0) partial[blockIdx.x] = cache[0];
}

static real* ones(uint n) {
  real* data;
  CHECK(cudaMallocManaged(&data, n * sizeof(real)));
  for (uint i = 0; i < n; ++i) data[i] = 1;
  return data;
}

int main(int argc, char** argv) {
  const uint n = argc > 1 ? atoi(argv[1]) : 1 << 20, blocks = ceil_div(n, 8 * THREADS);
  real *a = ones(n), *b = ones(n), *partial = ones(blocks);
  dot<<<blocks, THREADS>>>(a, b, partial, n);
  CHECK(cudaDeviceSynchronize());
  double total = 0;
  for (uint i = 0; i < blocks; ++i) total += partial[i];
  printf("%g\n", total);
  return total == n ? EXIT_SUCCESS : EXIT_FAILURE;
}
