// out = in. The grid-stride mapping: the whole grid moves on by its own size until the end.
#include "tensor.cuh"

__global__ void copy(long long n, const Element* __restrict__ in, Layout in_layout,
                     Element* __restrict__ out, Layout out_layout) {
  const Index per_block = Index(block_threads()) * ITEMS;
  const Index stride = Index(gridDim.x) * gridDim.y * gridDim.z * per_block;
  for (Index first = linear_block() * per_block; first < n; first += stride) {
    for (int item = 0; item < ITEMS; item += VECTOR) {
      const Index i = first + position<ITEMS>(linear_thread(), block_threads(), item);
      if (i < n) store(out, out_layout, i, n, load(in, in_layout, i, n));
    }
  }
}

__global__ void copy_reference(long long n, const Element* in, Layout in_layout, Element* out,
                               Layout out_layout) {
  FOR_EACH(i, n) out[out_layout.plain_offset(i)] = in[in_layout.plain_offset(i)];
}
