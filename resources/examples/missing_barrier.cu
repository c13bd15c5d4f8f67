// Each block reverses its part of the array through shared memory.
// One line is missing. Click the finding, then add the line.
constexpr int PART = 128;

__global__ void reverse(const float* in, float* out) {
  __shared__ float part[PART];
  int t = threadIdx.x;
  int start = blockIdx.x * PART;
  part[t] = in[start + t];
  out[start + t] = part[PART - 1 - t];
}

__global__ void reverse_plain(const float* in, float* out) {
  int start = blockIdx.x * PART;
  out[start + threadIdx.x] = in[start + PART - 1 - threadIdx.x];
}
