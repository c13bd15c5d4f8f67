// Swaps the last two axes, the naive way. The tiled mapping: x lies along a row, so reads are
// coalesced and writes are not.
#include "tensor.cuh"

__global__ void transpose(long long planes, const Element* __restrict__ in, Layout in_layout,
                          Element* __restrict__ out, Layout out_layout) {
  const Index rows = in_layout.rows();
  const Index cols = in_layout.cols();
  const Index tile_cols = Index(blockDim.x) * ITEMS_X;
  const Index tile_rows = Index(blockDim.y) * ITEMS_Y;
#if FOLDED
  // The tiles did not fit the grid's limits, so the linear block index counts through them.
  const Index across = (cols - 1) / tile_cols + 1;
  const Index down = (rows - 1) / tile_rows + 1;
  const Index tile_x = linear_block() % across;
  const Index tile_y = linear_block() / across % down;
  const Index tile_z = linear_block() / across / down;
#else
  const Index tile_x = blockIdx.x, tile_y = blockIdx.y, tile_z = blockIdx.z;
#endif
  const long long plane = (long long)tile_z * blockDim.z + threadIdx.z;
  if (plane >= planes) return;
  in += in_layout.outer_offset<2>(plane);
  out += out_layout.outer_offset<2>(plane);

  for (int y = 0; y < ITEMS_Y; ++y) {
    const Index row = tile_y * tile_rows + position<ITEMS_Y, 1>(threadIdx.y, blockDim.y, y);
    for (int x = 0; x < ITEMS_X; x += VECTOR) {
      const Index col = tile_x * tile_cols + position<ITEMS_X>(threadIdx.x, blockDim.x, x);
      if (row >= rows || col >= cols) continue;
      const Vector vector = load(in, in_layout.col_stride() == 1, cols - col, [&](int j) {
        return row * in_layout.row_stride() + (col + j) * in_layout.col_stride();
      });
      store(
          out, out_layout.row_stride() == 1, cols - col,
          [&](int j) {
            return (col + j) * out_layout.row_stride() + row * out_layout.col_stride();
          },
          vector);
    }
  }
}

__global__ void transpose_reference(long long planes, const Element* in, Layout in_layout,
                                    Element* out, Layout out_layout) {
  const long long rows = in_layout.length[6];
  const long long cols = in_layout.length[7];
  FOR_EACH(i, planes * rows * cols) {
    const long long plane = i / cols / rows, row = i / cols % rows, col = i % cols;
    out[out_layout.plain_offset((plane * cols + col) * rows + row)] = in[in_layout.plain_offset(i)];
  }
}
