// Sums each row of the last axis. The row mapping: a warp or a whole block loops along a row.
#include "tensor.cuh"

// Lane 0 gets the sum of the first `lanes` lanes. The last warp of a block may have fewer than 32.
__device__ Value warp_sum(Value sum, int lane, int lanes) {
  const unsigned mask = 0xffffffffu >> (32 - lanes);
  for (int distance = 16; distance > 0; distance /= 2) {
    for (int c = 0; c < components; ++c) {
      const Number other = __shfl_down_sync(mask, sum.part[c], distance);
      if (lane + distance < lanes) sum.part[c] += other;
    }
  }
  return sum;
}

__global__ void row_sum(long long rows, const Element* __restrict__ in, Layout in_layout,
                        Element* __restrict__ out, Layout out_layout) {
  const int warp = linear_thread() / 32;
  const int lane = linear_thread() % 32;
  const int team = ROW_PER_WARP ? 32 : block_threads();
  const int member = ROW_PER_WARP ? lane : linear_thread();
  const Index row = ROW_PER_WARP ? linear_block() * (block_threads() / 32) + warp : linear_block();
  if (row >= rows) return;

  const Index cols = in_layout.cols();
  const Index stride = in_layout.col_stride();
  in += in_layout.outer_offset<1>(row);
  Value sum{};
  for (Index first = 0; first < cols; first += Index(team) * ITEMS) {
    for (int item = 0; item < ITEMS; item += VECTOR) {
      const Index col = first + position<ITEMS>(member, team, item);
      if (col >= cols) continue;
      const Vector vector =
          load(in, stride == 1, cols - col, [&](int j) { return (col + j) * stride; });
      for (int j = 0; j < VECTOR; ++j) sum = sum + vector.at[j];
    }
  }
  sum = warp_sum(sum, lane, min(32, block_threads() - warp * 32));

#if !ROW_PER_WARP
  __shared__ Value partial[32];
  if (lane == 0) partial[warp] = sum;
  __syncthreads();
  for (int other = 1; member == 0 && other * 32 < team; ++other) sum = sum + partial[other];
#endif
  if (member == 0) out[out_layout.offset(row)] = sum.element();
}

__global__ void row_sum_reference(long long rows, const Element* in, Layout in_layout, Element* out,
                                  Layout out_layout) {
  const long long cols = in_layout.length[7];
  FOR_EACH(row, rows) {
    const Element* first = in + in_layout.plain_offset(row * cols);
    Value sum{};
    for (long long col = 0; col < cols; ++col) sum = sum + first[col * in_layout.stride[7]];
    out[out_layout.plain_offset(row)] = sum.element();
  }
}
