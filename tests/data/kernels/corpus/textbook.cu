// The parallel patterns of a first course.

__global__ void grayscale(const unsigned char* rgb, unsigned char* gray, int width, int height) {
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (col < width && row < height) {
    const unsigned char* pixel = rgb + 3 * (row * width + col);
    gray[row * width + col] = 0.299f * pixel[0] + 0.587f * pixel[1] + 0.114f * pixel[2];
  }
}

__global__ void box_blur(const unsigned char* in, unsigned char* out, int width, int height,
                         int reach) {
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (col >= width || row >= height) return;
  int sum = 0, pixels = 0;
  for (int y = row - reach; y <= row + reach; ++y) {
    for (int x = col - reach; x <= col + reach; ++x) {
      if (y >= 0 && y < height && x >= 0 && x < width) {
        sum += in[y * width + x];
        ++pixels;
      }
    }
  }
  out[row * width + col] = (unsigned char)(sum / pixels);
}

__global__ void matrix_vector(const float* a, const float* x, float* y, int rows, int cols) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  float sum = 0;
  for (int col = 0; col < cols; ++col) sum += a[row * cols + col] * x[col];
  y[row] = sum;
}

__global__ void product_dynamic_tiles(const float* a, const float* b, float* c, int n, int tile) {
  extern __shared__ char pool[];
  float* a_tile = (float*)pool;
  float* b_tile = a_tile + tile * tile;
  int tx = threadIdx.x, ty = threadIdx.y;
  int row = blockIdx.y * tile + ty, col = blockIdx.x * tile + tx;
  float sum = 0;
  for (int phase = 0; phase < ceil(n / (float)tile); ++phase) {
    int k = phase * tile;
    a_tile[ty * tile + tx] = row < n && k + tx < n ? a[row * n + k + tx] : 0.0f;
    b_tile[ty * tile + tx] = k + ty < n && col < n ? b[(k + ty) * n + col] : 0.0f;
    __syncthreads();
    for (int i = 0; i < tile; ++i) sum += a_tile[ty * tile + i] * b_tile[i * tile + tx];
    __syncthreads();
  }
  if (row < n && col < n) c[row * n + col] = sum;
}

__global__ void product_coarsened(const float* a, const float* b, float* c, int n) {
  constexpr int tile = 16, factor = 2;
  __shared__ float a_tile[tile][tile], b_tile[tile][tile];
  int tx = threadIdx.x, ty = threadIdx.y;
  int row = blockIdx.y * tile + ty, first_col = blockIdx.x * tile * factor + tx;
  float sums[factor] = {};
  for (int k = 0; k < n; k += tile) {
    a_tile[ty][tx] = a[row * n + k + tx];
    for (int part = 0; part < factor; ++part) {
      b_tile[ty][tx] = b[(k + ty) * n + first_col + part * tile];
      __syncthreads();
      for (int i = 0; i < tile; ++i) sums[part] += a_tile[ty][i] * b_tile[i][tx];
      __syncthreads();
    }
  }
  for (int part = 0; part < factor; ++part) c[row * n + first_col + part * tile] = sums[part];
}

// Each thread keeps a 4 x 4 patch in registers, and every access is a vector.
__global__ void product_register_tiles(const float* a, const float* b, float* c, int n, int k,
                                       float alpha, float beta) {
  __shared__ __align__(16) float a_tile[8][32], b_tile[8][32];
  const int t = threadIdx.x, row = t / 8 * 4, col = t % 8 * 4;
  a += blockIdx.y * 32 * k;
  b += blockIdx.x * 32;
  c += blockIdx.y * 32 * n + blockIdx.x * 32;
  float patch[4][4] = {};
  for (int first = 0; first < k; first += 8) {
    const float4 v = *reinterpret_cast<const float4*>(&a[t / 2 * k + first + t % 2 * 4]);
    const float parts[] = {v.x, v.y, v.z, v.w};
    for (int i = 0; i < 4; ++i) a_tile[t % 2 * 4 + i][t / 2] = parts[i];
    *reinterpret_cast<float4*>(&b_tile[t / 8][col]) =
        *reinterpret_cast<const float4*>(&b[(first + t / 8) * n + col]);
    __syncthreads();
    for (int step = 0; step < 8; ++step)
      for (int i = 0; i < 4; ++i)
        for (int j = 0; j < 4; ++j) patch[i][j] += a_tile[step][row + i] * b_tile[step][col + j];
    __syncthreads();
  }
  for (int i = 0; i < 4; ++i) {
    float4& out = *reinterpret_cast<float4*>(&c[(row + i) * n + col]);
    const float4 old = out;
    out = {alpha * patch[i][0] + beta * old.x, alpha * patch[i][1] + beta * old.y,
           alpha * patch[i][2] + beta * old.z, alpha * patch[i][3] + beta * old.w};
  }
}

__constant__ float filter[5][5];

__global__ void convolve_cached_halo(const float* in, float* out, int width, int height) {
  __shared__ float tile[16][16];
  int tx = threadIdx.x, ty = threadIdx.y;
  int col = blockIdx.x * 16 + tx, row = blockIdx.y * 16 + ty;
  tile[ty][tx] = row < height && col < width ? in[row * width + col] : 0;
  __syncthreads();
  if (row >= height || col >= width) return;
  float sum = 0;
  for (int dy = -2; dy <= 2; ++dy) {
    for (int dx = -2; dx <= 2; ++dx) {
      if (tx + dx >= 0 && tx + dx < 16 && ty + dy >= 0 && ty + dy < 16)
        sum += filter[dy + 2][dx + 2] * tile[ty + dy][tx + dx];
      else if (row + dy >= 0 && row + dy < height && col + dx >= 0 && col + dx < width)
        sum += filter[dy + 2][dx + 2] * in[(row + dy) * width + col + dx];
    }
  }
  out[row * width + col] = sum;
}

__global__ void stencil_3d(const float* in, float* out, int n) {
  __shared__ float cube[8][8][8];
  int x = threadIdx.x, y = threadIdx.y, z = threadIdx.z;
  int i = blockIdx.z * 6 + z - 1, j = blockIdx.y * 6 + y - 1, k = blockIdx.x * 6 + x - 1;
  if (i >= 0 && i < n && j >= 0 && j < n && k >= 0 && k < n)
    cube[z][y][x] = in[(i * n + j) * n + k];
  __syncthreads();
  if (i < 1 || i >= n - 1 || j < 1 || j >= n - 1 || k < 1 || k >= n - 1) return;
  if (x < 1 || x > 6 || y < 1 || y > 6 || z < 1 || z > 6) return;
  out[(i * n + j) * n + k] =
      0.4f * cube[z][y][x] + 0.1f * (cube[z][y][x - 1] + cube[z][y][x + 1] + cube[z][y - 1][x] +
                                     cube[z][y + 1][x] + cube[z - 1][y][x] + cube[z + 1][y][x]);
}

__global__ void stencil_marching(const float* in, float* out, int n) {
  __shared__ float plane[12][12];
  int x = threadIdx.x, y = threadIdx.y;
  float behind = in[y * n + x], here = in[(n + y) * n + x];
  for (int z = 1; z < n - 1; ++z) {
    float ahead = in[((z + 1) * n + y) * n + x];
    plane[y][x] = here;
    __syncthreads();
    if (x > 0 && x < n - 1 && y > 0 && y < n - 1)
      out[(z * n + y) * n + x] = behind + ahead + plane[y][x - 1] + plane[y][x + 1] +
                                 plane[y - 1][x] + plane[y + 1][x] - 6 * here;
    __syncthreads();
    behind = here;
    here = ahead;
  }
}

// A run of one bin costs one atomic.
__global__ void histogram_runs(const char* text, unsigned length, unsigned* bins) {
  __shared__ unsigned local[7];
  if (threadIdx.x < 7) local[threadIdx.x] = 0;
  __syncthreads();
  int previous = -1;
  unsigned run = 0;
  for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < length;
       i += blockDim.x * gridDim.x) {
    int letter = text[i] - 'a';
    if (letter < 0 || letter >= 26) continue;
    if (letter / 4 != previous && run > 0) {
      atomicAdd(&local[previous], run);
      run = 0;
    }
    previous = letter / 4;
    ++run;
  }
  if (run > 0) atomicAdd(&local[previous], run);
  __syncthreads();
  if (threadIdx.x < 7 && local[threadIdx.x] > 0) atomicAdd(&bins[threadIdx.x], local[threadIdx.x]);
}

__global__ void reduce_in_place(float* data, float* total) {
  unsigned i = 2 * threadIdx.x;
  for (unsigned gap = 1; gap <= blockDim.x; gap *= 2) {
    if (threadIdx.x % gap == 0) data[i] += data[i + gap];
    __syncthreads();
  }
  if (threadIdx.x == 0) *total = data[0];
}

__global__ void scan_double_buffered(const float* in, float* out, unsigned n) {
  __shared__ float first[256], second[256];
  float *from = first, *to = second;
  unsigned t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  from[t] = i < n ? in[i] : 0.0f;
  for (unsigned gap = 1; gap < blockDim.x; gap *= 2) {
    __syncthreads();
    to[t] = t >= gap ? from[t] + from[t - gap] : from[t];
    float* swapped = from;
    from = to;
    to = swapped;
  }
  if (i < n) out[i] = from[t];
}

__device__ int scan_block(int value, int* scratch) {
  scratch[threadIdx.x] = value;
  for (unsigned gap = 1; gap < blockDim.x; gap *= 2) {
    __syncthreads();
    if (threadIdx.x >= gap) value += scratch[threadIdx.x - gap];
    __syncthreads();
    scratch[threadIdx.x] = value;
  }
  __syncthreads();
  return value;
}

__global__ void scan_domino(const int* in, int* out, int* carries, int* flags, int* tickets) {
  __shared__ int scratch[64], turn, carry;
  if (threadIdx.x == 0) turn = atomicAdd(tickets, 1);
  __syncthreads();
  int i = turn * 64 + threadIdx.x;
  int sum = scan_block(in[i], scratch);
  if (threadIdx.x == 63) {
    while (turn > 0 && atomicAdd(&flags[turn], 0) == 0) {
    }
    __threadfence();
    carry = carries[turn];
    carries[turn + 1] = carry + sum;
    __threadfence();
    atomicAdd(&flags[turn + 1], 1);
  }
  __syncthreads();
  out[i] = carry + sum;
}

// A state holds a sum in its low word. Its high word is 1 for the tile's own and 2 for a prefix.
__global__ void scan_look_back(const int* in, int* out, volatile unsigned long long* states,
                               int* tickets) {
  __shared__ int scratch[64], turn, carry;
  if (threadIdx.x == 0) turn = atomicAdd(tickets, 1);
  __syncthreads();
  int i = turn * 64 + threadIdx.x;
  int sum = scan_block(in[i], scratch);
  if (threadIdx.x == 63) {
    states[turn] = 1ull << 32 | unsigned(sum);
    int before = 0;
    for (int tile = turn - 1; tile >= 0; --tile) {
      unsigned long long state;
      do state = states[tile];
      while (state >> 32 == 0);
      before += int(state);
      if (state >> 32 == 2) break;
    }
    states[turn] = 2ull << 32 | unsigned(before + sum);
    carry = before;
  }
  __syncthreads();
  out[i] = carry + sum;
}

// How many of the first k merged elements come from a.
__device__ int co_rank(int k, const int* a, int m, const int* b, int n) {
  int low = max(0, k - n), high = min(k, m);
  while (low < high) {
    int i = (low + high) / 2;
    if (a[i] <= b[k - i - 1])
      low = i + 1;
    else
      high = i;
  }
  return low;
}

__device__ void merge_run(const int* a, int m, const int* b, int n, int* out) {
  int i = 0, j = 0;
  while (i < m && j < n) *out++ = a[i] <= b[j] ? a[i++] : b[j++];
  while (i < m) *out++ = a[i++];
  while (j < n) *out++ = b[j++];
}

__global__ void merge_by_rank(const int* a, int m, const int* b, int n, int* out) {
  int t = blockIdx.x * blockDim.x + threadIdx.x, threads = gridDim.x * blockDim.x;
  int share = (m + n + threads - 1) / threads;
  int k = min(t * share, m + n), k_end = min(k + share, m + n);
  int i = co_rank(k, a, m, b, n), i_end = co_rank(k_end, a, m, b, n);
  merge_run(a + i, i_end - i, b + k - i, k_end - i_end - (k - i), out + k);
}

__global__ void merge_sort_block(int* data) {
  __shared__ int buffers[2][256];
  data += blockIdx.x * 256;
  for (int i = threadIdx.x; i < 256; i += 64) buffers[0][i] = data[i];
  int side = 0;
  for (int run = 1; run < 256; run *= 2, side ^= 1) {
    __syncthreads();
    for (int first = threadIdx.x * 2 * run; first < 256; first += 128 * run)
      merge_run(&buffers[side][first], run, &buffers[side][first + run], run,
                &buffers[side ^ 1][first]);
  }
  __syncthreads();
  for (int i = threadIdx.x; i < 256; i += 64) data[i] = buffers[side][i];
}

__global__ void radix_sort(unsigned* keys, int bits) {
  __shared__ int scratch[128];
  __shared__ unsigned sorted[128];
  unsigned key = keys[blockIdx.x * 128 + threadIdx.x];
  for (int bit = 0; bit < bits; ++bit) {
    int one = key >> bit & 1;
    int ones_before = scan_block(one, scratch) - one;
    sorted[one ? 128 - scratch[127] + ones_before : threadIdx.x - ones_before] = key;
    __syncthreads();
    key = sorted[threadIdx.x];
  }
  keys[blockIdx.x * 128 + threadIdx.x] = key;
}

struct SparseRows {
  int rows;
  const int* starts;
  const int* columns;
  const float* values;
};

__global__ void spmv_csr(SparseRows matrix, const float* x, float* y) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= matrix.rows) return;
  float sum = 0;
  for (int i = matrix.starts[row]; i < matrix.starts[row + 1]; ++i)
    sum += matrix.values[i] * x[matrix.columns[i]];
  y[row] = sum;
}

// Products of multiples of 1/128 add up exactly, so the order of the atomics does not matter.
__global__ void spmv_coo(const int* rows, const int* columns, const float* values, const float* x,
                         float* y, int nonzeros) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < nonzeros) atomicAdd(&y[rows[i]], values[i] * x[columns[i]]);
}

__global__ void spmv_ell(const int* columns, const float* values, const int* lengths,
                         const float* x, float* y, int rows) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  float sum = 0;
  for (int i = 0; i < lengths[row]; ++i)
    sum += values[i * rows + row] * __ldg(&x[columns[i * rows + row]]);
  y[row] = sum;
}

// Several threads may mark one vertex, all with the same value.
__global__ void bfs_push(const int* starts, const int* targets, const int* levels, int* reached,
                         int* changed, int vertices) {
  int vertex = blockIdx.x * blockDim.x + threadIdx.x;
  if (vertex >= vertices || levels[vertex] != 1) return;
  for (int edge = starts[vertex]; edge < starts[vertex + 1]; ++edge) {
    if (levels[targets[edge]] > 1) {
      reached[targets[edge]] = 1;
      *changed = 1;
    }
  }
}

__global__ void bfs_frontier(const int* starts, const int* targets, int* levels) {
  __shared__ int frontiers[2][100], sizes[2];
  if (threadIdx.x == 0) frontiers[0][0] = 1, sizes[0] = 1, levels[1] = 0;
  for (int level = 1, side = 0;; ++level, side ^= 1) {
    if (threadIdx.x == 0) sizes[side ^ 1] = 0;
    __syncthreads();
    int size = sizes[side];
    if (size == 0) break;
    for (int i = threadIdx.x; i < size; i += blockDim.x) {
      int vertex = frontiers[side][i];
      for (int edge = starts[vertex]; edge < starts[vertex + 1]; ++edge) {
        if (atomicCAS(&levels[targets[edge]], -1, level) == -1)
          frontiers[side ^ 1][atomicAdd(&sizes[side ^ 1], 1)] = targets[edge];
      }
    }
    __syncthreads();
  }
}

__global__ void convolution_layer(const float* x, const float* w, float* y, int channels, int size,
                                  int k) {
  int out_size = size - k + 1, tiles = out_size / 8, map = blockIdx.x;
  int row = blockIdx.y / tiles * 8 + threadIdx.y, col = blockIdx.y % tiles * 8 + threadIdx.x;
  float sum = 0;
  for (int c = 0; c < channels; ++c)
    for (int p = 0; p < k; ++p)
      for (int q = 0; q < k; ++q)
        sum += x[(c * size + row + p) * size + col + q] * w[((map * channels + c) * k + p) * k + q];
  y[(map * out_size + row) * out_size + col] = fmaxf(sum, 0);
}

__global__ void edit_distance(const char* a, const char* b, int* out) {
  __shared__ int table[33][33];
  int i = threadIdx.x + 1;
  table[i][0] = table[0][i] = i;
  if (i == 1) table[0][0] = 0;
  for (int diagonal = 2; diagonal <= 64; ++diagonal) {
    __syncthreads();
    int j = diagonal - i;
    if (j >= 1 && j <= 32)
      table[i][j] = min(table[i - 1][j - 1] + (a[i - 1] != b[j - 1]),
                        min(table[i - 1][j], table[i][j - 1]) + 1);
  }
  __syncthreads();
  for (int row = 0; row < 32; ++row) out[row * 32 + i - 1] = table[row + 1][i];
}
