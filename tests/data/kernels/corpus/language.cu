// What C++ turns into: calls, tables, local memory, divergence, and the maths library.
#include <assert.h>
#include <stdio.h>

__global__ void say_hello(int* data, float x) {
  data[threadIdx.x] *= 3;
  if (threadIdx.x != 2) return;
  printf("thread %u of %d holds %04d, %.3f, %s and %llx%c\n", threadIdx.x, blockDim.x, data[2], x,
         "text", 1ull << 40, '!');
  printf("{\"ok\": false} %5.1e%%", x * 1000.0);
}

__global__ void assertion_holds(int* data, int limit) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  assert(data[i] < limit);
  data[i] = limit - data[i];
}

__device__ float add(float a, float b) { return a + b; }
__device__ float larger(float a, float b) { return a > b ? a : b; }
__device__ float ratio(float a, float b) { return a / b; }
using Operation = float (*)(float, float);
__device__ Operation operations[] = {add, larger, ratio};

__global__ void function_pointers(const float* a, const float* b, const int* which, float* out) {
  const int t = threadIdx.x;
  out[t] = operations[which[t]](a[t], b[t]);
}

struct Shape {
  __device__ virtual float area() const = 0;
};

struct Disc : Shape {
  float radius;
  __device__ explicit Disc(float r) : radius(r) {}
  __device__ float area() const override { return 3.14159265f * radius * radius; }
};

struct Square : Shape {
  float side;
  __device__ explicit Square(float s) : side(s) {}
  __device__ float area() const override { return side * side; }
};

__device__ __noinline__ float area_of(const Shape& shape) { return shape.area(); }

__global__ void virtual_calls(const float* sizes, float* areas) {
  const float size = sizes[threadIdx.x];
  const Disc disc(size);
  const Square square(size);
  areas[threadIdx.x] = area_of(size > 0 ? static_cast<const Shape&>(disc) : square);
}

__device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

__global__ void recursion(int* data) { data[threadIdx.x] = fibonacci(data[threadIdx.x]); }

__device__ void quicksort(int* data, int low, int high) {
  if (low >= high) return;
  int split = low;
  for (int i = low; i <= high; ++i) {
    if (data[i] > data[high]) continue;
    const int moved = data[i];
    data[i] = data[split];
    data[split++] = moved;
  }
  quicksort(data, low, split - 2);
  quicksort(data, split, high);
}

// One function meets global, shared and local memory through generic pointers.
__global__ void generic_pointers(int* data) {
  __shared__ int shared_rows[48][6];
  int local_row[6];
  int* global_row = data + threadIdx.x * 6;
  int* row = threadIdx.x % 3 == 0   ? global_row
             : threadIdx.x % 3 == 1 ? shared_rows[threadIdx.x]
                                    : local_row;
  for (int i = 0; i < 6; ++i) row[i] = global_row[i];
  quicksort(row, 0, 5);
  for (int i = 0; i < 6; ++i) global_row[i] = row[i] * 4 + __isShared(row) + 2 * __isLocal(row);
}

__global__ void bytecode(const unsigned char* programs, int* values) {
  int x = values[threadIdx.x], y = 7;
  for (int step = 0; step < 12; ++step) {
    switch (programs[threadIdx.x * 12 + step]) {
      case 0:
        x += y;
        break;
      case 1:
        x -= 3 * y;
        break;
      case 2:
        x = x % 1000 * 17;
        break;
      case 3:
        x /= y | 1;
        break;
      case 4:
        y = x % 13;
        break;
      case 5:
        x ^= 0x55;
        [[fallthrough]];
      case 6:
        x >>= 1;
        break;
      case 7:
        x = abs(x);
        break;
      case 8:
        y = __clz(x);
        break;
      case 9:
        x = __mulhi(x, 0x55555556);
        break;
      case 10:
        ++step;
        break;
      case 11:
        y = __popc(x);
        continue;
      default:
        x = -x;
    }
    x += step;
  }
  values[threadIdx.x] = x + y;
}

__global__ void collatz(int* steps, unsigned long long first, int limit) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  int count = 0;
  for (unsigned long long n = first + i; n != 1; ++count) {
    if (count == limit) return;
    if (n % 2 == 0) {
      n /= 2;
      continue;
    }
    n = 3 * n + 1;
  }
  steps[i] = count;
}

__global__ void nested_exits(const char* texts, const char* word, int* found, int* tried) {
  const char* text = texts + threadIdx.x * 16;
  int start = 0;
  for (; start < 14; ++start) {
    if (text[start] == 3 && text[start + 1] == 3) break;
    int length = 0;
    while (length < 3 && text[start + length] == word[length]) ++length;
    if (length < 3) continue;
    found[threadIdx.x] = start;
    return;
  }
  tried[threadIdx.x] = start;
}

__global__ void short_circuits(const int* index, const int* table, const int* other, int* out,
                               int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if ((i < n && index[i] < n && table[index[i]] > 50) || other[i] % 4 == 0)
    out[i] = other[127 - i];
  else if (i >= n || index[i] % 2)
    out[i] = -1;
  out[i] += 1000;
}

__global__ void local_arrays(const unsigned char* in, unsigned char* out) {
  unsigned char counts[16] = {};
  const short weights[5] = {3, -1, 4, -1, 5};
  for (int i = 0; i < 20; ++i) {
    const int value = in[threadIdx.x * 20 + i];
    counts[value] += weights[value % 5];
  }
  memcpy(out + threadIdx.x * 16, counts, sizeof counts);
}

struct Settings {
  char mode;
  double gain;
  short shift;
  float weights[3];
  struct {
    float* data;
    int length;
  } out;
};

struct Pair {
  double sum;
  int count;
};

__device__ __noinline__ Pair accumulate(Pair pair, float value) {
  return {pair.sum + value, pair.count + 1};
}

__global__ void struct_by_value(const float* in, Settings settings, bool average) {
  const int t = threadIdx.x;
  if (t >= settings.out.length) return;
  Pair pair{double(settings.shift), 0};
  for (int i = 0; i <= t % 4; ++i)
    pair = accumulate(pair, in[t + i] * settings.weights[(i + settings.mode) % 3]);
  settings.out.data[t] = settings.gain * (average ? pair.sum / pair.count : pair.sum);
}

struct Flags {
  unsigned low : 3;
  int middle : 11;
  unsigned high : 18;
};

__global__ void bit_fields(Flags* flags) {
  Flags& mine = flags[threadIdx.x];
  mine.middle = mine.middle / 3 - mine.low;
  mine.high += mine.middle < 0;
}

__global__ void wide_integers(const unsigned long long* as, const unsigned long long* bs,
                              unsigned long long* out) {
  const unsigned long long a = as[threadIdx.x], b = bs[threadIdx.x] >> threadIdx.x % 60 | 1;
  unsigned low = a, high = a >> 32;
  asm("add.cc.u32 %0, %0, %2;\naddc.u32 %1, %1, 0;" : "+r"(low), "+r"(high) : "r"(unsigned(b)));
  const unsigned long long results[] = {
      a / b,
      (unsigned long long)((long long)a % (long long)b),
      __umul64hi(a, b),
      __brevll(a),
      (unsigned long long)(__clzll(b) + 64 * __ffsll(a) + 4096 * __popcll(a)),
      (unsigned long long)((long long)a >> b % 64),
      (unsigned long long)high << 32 | low,
      (unsigned long long)(double(a) * 0.37)};
  for (int i = 0; i < 8; ++i) out[i * 64 + threadIdx.x] = results[i];
}

__device__ int primes[6] = {2, 3, 5, 7, 11, 13};
__device__ int offsets[4];
__constant__ const float halves[4] = {0.5f, 0.25f, 0.125f, 0.0625f};

__global__ void module_variables(float* out) {
  const int t = threadIdx.x;
  out[t] = primes[t % 6] * halves[t % 4] + offsets[t / 8] + "gridlens"[t % 8];
}

__global__ void large_angles(const float* in, float* out) {
  const float x = ldexpf(in[threadIdx.x], threadIdx.x);
  out[threadIdx.x] = sinf(x);
  out[64 + threadIdx.x] = cosf(x);
  out[128 + threadIdx.x] = __sinf(in[threadIdx.x]) + tanf(in[threadIdx.x]);
}

__global__ void exact_functions(const float* xs, const float* ys, float* out) {
  const float x = 7 * xs[threadIdx.x], y = ys[threadIdx.x];
  int exponent;
  const float results[] = {floorf(x),
                           rintf(x),
                           truncf(x),
                           roundf(x),
                           copysignf(y, x),
                           x / y,
                           sqrtf(y),
                           __frcp_rz(y),
                           __fmaf_ru(x, y, y),
                           __saturatef(x),
                           frexpf(x, &exponent),
                           nextafterf(x, y),
                           float(__float2int_rd(x)),
                           logf(y)};
  for (int i = 0; i < 14; ++i) out[i * 64 + threadIdx.x] = results[i];
}

__global__ void float_functions(const float* xs, const float* ys, float* out) {
  const float x = xs[threadIdx.x], y = ys[threadIdx.x];
  const float results[] = {powf(y, x), erff(x),        atan2f(x, y), asinf(x / 5), cbrtf(x),
                           expm1f(x),  log1pf(y),      lgammaf(y),   hypotf(x, y), fmodf(9 * x, y),
                           sinhf(x),   erfinvf(x / 5), exp10f(x),    j0f(y)};
  for (int i = 0; i < 14; ++i) out[i * 64 + threadIdx.x] = results[i];
}

__global__ void double_functions(const double* xs, double* out) {
  const double x = xs[threadIdx.x], y = fabs(xs[64 + threadIdx.x]) + 0.1;
  const double results[] = {exp(x),  log(y),  sin(x), cos(x * 1e15), pow(y, x),
                            tanh(x), atan(x), erf(x), rsqrt(y),      sqrt(y) / x};
  for (int i = 0; i < 10; ++i) out[i * 64 + threadIdx.x] = results[i];
}

__global__ void kahan_and_newton(const double* in, double* out, int terms) {
  double sum = 0, lost = 0;
  for (int i = 0; i < terms; ++i) {
    const double term = in[i * 32 + threadIdx.x] - lost, next = sum + term;
    lost = next - sum - term;
    sum = next;
  }
  double root = 1, previous;
  do {
    previous = root;
    root = (2 * root + fabs(sum) / (root * root)) / 3;
  } while (fabs(root - previous) > 1e-12);
  out[threadIdx.x] = sum;
  out[32 + threadIdx.x] = root;
}
