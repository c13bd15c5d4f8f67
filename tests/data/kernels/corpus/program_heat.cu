// A whole program in the manner of C++, with a library that only the host uses.
#include <algorithm>
#include <chrono>
#include <cstddef>
#include <iostream>
#include <vector>

#include <cublas_v2.h>

#include "program_common.cuh"

namespace heat {

template <class T>
struct Field {
  T* data;
  std::size_t pitch;

  __host__ __device__ T& operator()(int y, int x) const { return data[y * pitch + x]; }
};

template <class T>
__global__ void step(Field<const T> from, Field<T> to, int rows, int cols, T rate) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= cols || y >= rows) return;
  const T around = from(y, max(x - 1, 0)) + from(y, min(x + 1, cols - 1)) + from(max(y - 1, 0), x) +
                   from(min(y + 1, rows - 1), x);
  to(y, x) = from(y, x) + rate * (around - 4 * from(y, x));
}

class Plate {
 public:
  explicit Plate(int size) : size_(size) {
    std::vector<double> start(size * size);
    std::fill_n(start.begin(), size, 100.0);
    for (double*& side : sides_) CHECK(cudaMalloc(&side, start.size() * sizeof(double)));
    CHECK(
        cudaMemcpy(sides_[0], start.data(), start.size() * sizeof(double), cudaMemcpyHostToDevice));
  }
  ~Plate() {
    for (double* side : sides_) cudaFree(side);
  }

  void advance() {
    const dim3 block(16, 8), grid(ceil_div(size_, block.x), ceil_div(size_, block.y));
    const std::size_t pitch = size_;
    step<double><<<grid, block>>>({sides_[0], pitch}, {sides_[1], pitch}, size_, size_, 0.2);
    std::swap(sides_[0], sides_[1]);
  }

  double energy(cublasHandle_t blas) const;

 private:
  int size_;
  double* sides_[2] = {};
};

double Plate::energy(cublasHandle_t blas) const {
  double sum = 0;
  cublasDasum(blas, size_ * size_, sides_[0], 1, &sum);
  return sum;
}

}  // namespace heat

int main() {
  cublasHandle_t blas;
  cublasCreate(&blas);
  heat::Plate plate(512);
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < 100; ++i) plate.advance();
  std::cout << plate.energy(blas) << " after "
            << std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count()
            << " s\n";
}
