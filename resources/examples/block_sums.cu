// Three ways for a block to add up its part of an array.
// Choose each under Function, and compare the lanes and the conflicts.
constexpr int PART = 256;

__global__ void scattered(const int* in, int* sums) {
  __shared__ int part[PART];
  unsigned t = threadIdx.x;
  part[t] = in[blockIdx.x * blockDim.x + t];
  for (unsigned gap = 1; gap < blockDim.x; gap *= 2) {
    __syncthreads();
    if (t % (2 * gap) == 0) {
      part[t] += part[t + gap];
    }
  }
  if (t == 0) sums[blockIdx.x] = part[0];
}

__global__ void strided(const int* in, int* sums) {
  __shared__ int part[PART];
  unsigned t = threadIdx.x;
  part[t] = in[blockIdx.x * blockDim.x + t];
  for (unsigned gap = 1; gap < blockDim.x; gap *= 2) {
    __syncthreads();
    unsigned at = 2 * gap * t;
    if (at < blockDim.x) {
      part[at] += part[at + gap];
    }
  }
  if (t == 0) sums[blockIdx.x] = part[0];
}

__global__ void halving(const int* in, int* sums) {
  __shared__ int part[PART];
  unsigned t = threadIdx.x;
  part[t] = in[blockIdx.x * blockDim.x + t];
  for (unsigned gap = blockDim.x / 2; gap > 0; gap /= 2) {
    __syncthreads();
    if (t < gap) {
      part[t] += part[t + gap];
    }
  }
  if (t == 0) sums[blockIdx.x] = part[0];
}
