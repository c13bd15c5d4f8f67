// The few types of PyTorch that kernels of its extensions use, with the same layouts.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

namespace c10 {

/// It computes in float. With another of its kind or with an integer, the result is rounded.
template <class Bits>
struct Narrow {
  Bits x;

  Narrow() = default;
  __device__ Narrow(float value) : x(value) {}
  template <class T, class = decltype(static_cast<Bits*>(static_cast<T*>(nullptr)))>
  __device__ Narrow(const T& bits) : x(bits) {}
  __device__ operator float() const { return static_cast<float>(x); }
  __device__ Narrow& operator+=(float other) { return *this = float(*this) + other; }
  __device__ Narrow& operator-=(float other) { return *this = float(*this) - other; }
  __device__ Narrow& operator*=(float other) { return *this = float(*this) * other; }
  __device__ Narrow& operator/=(float other) { return *this = float(*this) / other; }
};
#define GRIDLENS_NARROW(op)                                    \
  template <class B>                                           \
  __device__ Narrow<B> operator op(Narrow<B> a, Narrow<B> b) { \
    return float(a) op float(b);                               \
  }                                                            \
  template <class B, class I, class = gridlens_c::Whole<I>>    \
  __device__ Narrow<B> operator op(Narrow<B> a, I b) {         \
    return a op Narrow<B>(float(b));                           \
  }                                                            \
  template <class B, class I, class = gridlens_c::Whole<I>>    \
  __device__ Narrow<B> operator op(I a, Narrow<B> b) {         \
    return Narrow<B>(float(a)) op b;                           \
  }
GRIDLENS_NARROW(+)
GRIDLENS_NARROW(-)
GRIDLENS_NARROW(*)
GRIDLENS_NARROW(/)

using Half = Narrow<__half>;
using BFloat16 = Narrow<__nv_bfloat16>;

}  // namespace c10

namespace at {

using c10::Half, c10::BFloat16;

template <class T>
struct DefaultPtrTraits {
  typedef T* PtrType;
};
template <class T>
struct RestrictPtrTraits {
  typedef T* __restrict__ PtrType;
};

template <class T, size_t Rank, template <class> class Traits = DefaultPtrTraits,
          class Index = int64_t>
struct TensorAccessor {
  typename Traits<T>::PtrType values;
  const Index* sizes;
  const Index* strides;

  __device__ Index size(Index axis) const { return sizes[axis]; }
  __device__ Index stride(Index axis) const { return strides[axis]; }
  __device__ T* data() const { return values; }
  __device__ decltype(auto) operator[](Index i) const {
    T* first = values + i * strides[0];
    if constexpr (Rank == 1) {
      return *first;
    } else {
      return TensorAccessor<T, Rank - 1, Traits, Index>{first, sizes + 1, strides + 1};
    }
  }
};

template <class T, size_t Rank, template <class> class Traits = DefaultPtrTraits,
          class Index = int64_t>
struct GenericPackedTensorAccessor {
  typename Traits<T>::PtrType values;
  Index sizes[Rank];
  Index strides[Rank];

  __device__ Index size(Index axis) const { return sizes[axis]; }
  __device__ Index stride(Index axis) const { return strides[axis]; }
  __device__ T* data() const { return values; }
  __device__ decltype(auto) operator[](Index i) const {
    return TensorAccessor<T, Rank, Traits, Index>{values, sizes, strides}[i];
  }
};

template <class T, size_t Rank, template <class> class Traits = DefaultPtrTraits>
using PackedTensorAccessor32 = GenericPackedTensorAccessor<T, Rank, Traits, int32_t>;
template <class T, size_t Rank, template <class> class Traits = DefaultPtrTraits>
using PackedTensorAccessor64 = GenericPackedTensorAccessor<T, Rank, Traits, int64_t>;
template <class T, size_t Rank, template <class> class Traits = DefaultPtrTraits,
          class Index = int64_t>
using PackedTensorAccessor = GenericPackedTensorAccessor<T, Rank, Traits, Index>;

}  // namespace at

namespace torch {
using namespace at;
}
