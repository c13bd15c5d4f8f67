#pragma once

#include <stdio.h>
#include <stdlib.h>

typedef float real;

#define GRID_STRIDE(i, n) \
  for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < (n); i += blockDim.x * gridDim.x)

#define CHECK(call) check((call), __FILE__, __LINE__)

inline void check(cudaError_t status, const char* file, int line) {
  if (status == cudaSuccess) return;
  fprintf(stderr, "%s:%d: %s\n", file, line, cudaGetErrorString(status));
  exit(EXIT_FAILURE);
}

__host__ __device__ inline unsigned ceil_div(unsigned a, unsigned b) { return (a + b - 1) / b; }
