// Indexing that the built-in kernels share. The document defines these macros:
//   INDEX_BITS  32 or 64
//   RANK        the tensors' rank, at least 2
//   PACKED      1 if every tensor is contiguous
//   VECTOR      elements per access
//   BLOCKED     1 if a thread's items are neighbours, 0 if they are striped
#pragma once

#include "element.cuh"

#if INDEX_BITS == 64
using Index = long long;
#else
using Index = int;
#endif

// The last axis is at the end of each array. Unused axes have length 1.
struct Layout {
  long long length[8];
  long long stride[8];

  __device__ Index cols() const { return Index(length[7]); }
  __device__ Index rows() const { return Index(length[6]); }
  __device__ Index col_stride() const { return Index(stride[7]); }
  __device__ Index row_stride() const { return Index(stride[6]); }

  // The offset of the i-th index over all axes but the last `Skipped`.
  template <int Skipped>
  __device__ Index outer_offset(Index i) const {
    if (Skipped >= RANK) return 0;
    Index offset = 0;
    for (int axis = 7 - Skipped; axis > 8 - RANK; --axis) {
      offset += i % Index(length[axis]) * Index(stride[axis]);
      i /= Index(length[axis]);
    }
    return offset + i * Index(stride[8 - RANK]);
  }

  // The offset of the i-th element in row-major order.
  __device__ Index offset(Index i) const { return PACKED ? i : outer_offset<0>(i); }

  // The same with none of the shortcuts, for the reference kernels.
  __device__ long long plain_offset(long long i) const {
    long long offset = 0;
    for (int axis = 7; i > 0 && axis >= 0; --axis) {
      offset += i % length[axis] * stride[axis];
      i /= length[axis];
    }
    return offset;
  }
};

__device__ inline Index linear_block() {
  return (Index(blockIdx.z) * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
}

__device__ inline int linear_thread() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

__device__ inline int block_threads() { return blockDim.x * blockDim.y * blockDim.z; }

// Where a thread's item lies in a stretch that `threads` threads share. `item` starts a vector.
template <int Items, int Width = VECTOR>
__device__ Index position(int thread, int threads, int item) {
  return BLOCKED ? Index(thread) * Items + item : Index(item) * threads + thread * Width;
}

struct alignas(alignment_of(sizeof(Element) * VECTOR)) Vector {
  Element at[VECTOR];
};

// Reads the elements at offset(0), offset(1) and so on, of which `left` exist. A whole vector of
// neighbours takes one access.
template <class Offset>
__device__ Vector load(const Element* data, bool neighbours, Index left, Offset offset) {
  if (VECTOR > 1 && neighbours && left >= VECTOR) {
    return *reinterpret_cast<const Vector*>(data + offset(0));
  }
  Vector vector{};
  for (int j = 0; j < VECTOR; ++j) {
    if (j == 0 || j < left) vector.at[j] = data[offset(j)];
  }
  return vector;
}

template <class Offset>
__device__ void store(Element* data, bool neighbours, Index left, Offset offset, Vector vector) {
  if (VECTOR > 1 && neighbours && left >= VECTOR) {
    *reinterpret_cast<Vector*>(data + offset(0)) = vector;
    return;
  }
  for (int j = 0; j < VECTOR; ++j) {
    if (j == 0 || j < left) data[offset(j)] = vector.at[j];
  }
}

// The same for the vector that starts at the i-th of n elements.
__device__ inline Vector load(const Element* data, const Layout& layout, Index i, Index n) {
  return load(data, layout.col_stride() == 1, n - i, [&](int j) { return layout.offset(i + j); });
}

__device__ inline void store(Element* data, const Layout& layout, Index i, Index n, Vector vector) {
  store(data, layout.col_stride() == 1, n - i, [&](int j) { return layout.offset(i + j); }, vector);
}
