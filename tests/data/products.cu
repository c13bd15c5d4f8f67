// C = A B, with A of M x K and B of K x N. Every kernel is right at 64 x 64 x 64.
enum Bug { None, FlooredLoop, NoZeroFill };

template <int Tile, Bug bug>
__global__ void tiled(const float* A, const float* B, float* C, int M, int N, int K) {
  __shared__ float a[Tile][Tile], b[Tile][Tile];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * Tile + y, col = blockIdx.x * Tile + x;
  const int steps = bug == FlooredLoop ? K / Tile : (K + Tile - 1) / Tile;
  float sum = 0;
  for (int k = 0; k < steps * Tile; k += Tile) {
    if (bug != NoZeroFill) a[y][x] = b[y][x] = 0;
    if (row < M && k + x < K) a[y][x] = A[row * K + k + x];
    if (col < N && k + y < K) b[y][x] = B[(k + y) * N + col];
    __syncthreads();
    for (int i = 0; i < Tile; ++i) sum += a[y][i] * b[i][x];
    __syncthreads();
  }
  if (row < M && col < N) C[row * N + col] = sum;
}

// The parameters are in another order, and x runs along the rows.
__global__ void plain(int M, int N, int K, const float* A, const float* B, float* C) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  const int col = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= M || col >= N) return;
  float sum = 0;
  for (int k = 0; k < K; ++k) sum += A[row * K + k] * B[k * N + col];
  C[row * N + col] = sum;
}
