// y = a * x + y. The flat mapping: each block takes the next stretch of elements.
#include "tensor.cuh"

__global__ void saxpy(long long n, float a, const Element* __restrict__ x, Layout x_layout,
                      Element* __restrict__ y, Layout y_layout) {
  const Index first = linear_block() * block_threads() * ITEMS;
  for (int item = 0; item < ITEMS; item += VECTOR) {
    const Index i = first + position<ITEMS>(linear_thread(), block_threads(), item);
    if (i >= n) return;
    const Vector xs = load(x, x_layout, i, n);
    Vector ys = load(y, y_layout, i, n);
    for (int j = 0; j < VECTOR; ++j) ys.at[j] = (a * Value(xs.at[j]) + ys.at[j]).element();
    store(y, y_layout, i, n, ys);
  }
}

__global__ void saxpy_reference(long long n, float a, const Element* x, Layout x_layout, Element* y,
                                Layout y_layout) {
  FOR_EACH(i, n) {
    Element& result = y[y_layout.plain_offset(i)];
    result = (a * Value(x[x_layout.plain_offset(i)]) + result).element();
  }
}
