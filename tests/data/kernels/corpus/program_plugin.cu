// A library's source file: a kernel with C linkage, and the function that launches it.
#include <cstdint>
#include <limits>
#include <stdexcept>
#include <string>

#include <cuda_runtime.h>

static constexpr int kWindow = 2;

extern "C" __global__ void max_pool(const float* __restrict__ in, float* __restrict__ out,
                                    std::uint8_t* __restrict__ where, int n, int width) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x, per_row = width / kWindow;
  if (i >= n) return;
  in += i / per_row * kWindow * width + i % per_row * kWindow;
  float best = std::numeric_limits<float>::lowest();
  std::uint8_t place = 0;
  for (int k = 0; k < kWindow * kWindow; ++k) {
    const float value = in[k / kWindow * width + k % kWindow];
    if (value > best) best = value, place = k;
  }
  out[i] = best;
  where[i] = place;
}

extern "C" void launch_max_pool(const float* in, float* out, std::uint8_t* where, int n, int width,
                                cudaStream_t stream) {
  max_pool<<<(n + 127) / 128, 128, 0, stream>>>(in, out, where, n, width);
  if (const cudaError_t status = cudaGetLastError(); status != cudaSuccess)
    throw std::runtime_error(std::string("max_pool: ") + cudaGetErrorString(status));
}
