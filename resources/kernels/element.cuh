// The element type: SCALAR_COMPONENTS values of type SCALAR.
#pragma once

#ifdef SCALAR_HEADER
#include SCALAR_HEADER
#endif

// Arithmetic is done in a type at least as wide. Integers wrap.
template <class Scalar>
struct Widened {
  using type = float;
};
template <>
struct Widened<double> {
  using type = double;
};
template <>
struct Widened<signed char> {
  using type = unsigned;
};
template <>
struct Widened<unsigned char> {
  using type = unsigned;
};
template <>
struct Widened<short> {
  using type = unsigned;
};
template <>
struct Widened<unsigned short> {
  using type = unsigned;
};
template <>
struct Widened<int> {
  using type = unsigned;
};
template <>
struct Widened<unsigned> {
  using type = unsigned;
};
template <>
struct Widened<long long> {
  using type = unsigned long long;
};
template <>
struct Widened<unsigned long long> {
  using type = unsigned long long;
};

using Scalar = SCALAR;
using Number = Widened<Scalar>::type;

constexpr int components = SCALAR_COMPONENTS;

// The largest power of two that divides a size.
__device__ constexpr int alignment_of(int bytes) { return bytes & -bytes; }

struct alignas(alignment_of(sizeof(Scalar) * components)) Element {
  Scalar part[components];
};

// An element while it is being computed.
struct Value {
  Number part[components];

  Value() = default;
  __device__ Value(Element element) {
    for (int c = 0; c < components; ++c) part[c] = Number(element.part[c]);
  }
  __device__ Element element() const {
    Element result;
    for (int c = 0; c < components; ++c) result.part[c] = Scalar(part[c]);
    return result;
  }
};

__device__ inline Value operator+(Value a, Value b) {
  for (int c = 0; c < components; ++c) a.part[c] += b.part[c];
  return a;
}

__device__ inline Value operator*(float factor, Value a) {
  for (int c = 0; c < components; ++c) a.part[c] *= Number(factor);
  return a;
}

// The reference kernels and the fills loop over any amount of work with any launch.
#define FOR_EACH(i, count)                                                          \
  for (long long i = blockIdx.x * (long long)blockDim.x + threadIdx.x; i < (count); \
       i += gridDim.x * (long long)blockDim.x)
