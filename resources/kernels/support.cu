// Fills and compares buffers where they live.
#include "element.cuh"

// The finaliser of SplitMix64. It mixes all 64 bits, so an index that wraps at 2^32 reads a
// different value.
__device__ unsigned long long mixed(unsigned long long x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9ull;
  x = (x ^ (x >> 27)) * 0x94d049bb133111ebull;
  return x ^ (x >> 31);
}

// Integers get 0 to 100. Floats get multiples of 1/128 between -1 and 1, whose sums are exact in
// any order.
__global__ void fill(Scalar* data, long long elements, unsigned long long seed) {
  constexpr bool integral = Number(0.5) == Number(0);
  FOR_EACH(i, elements * components) {
    const unsigned bits = mixed(i + (seed + 1) * 0x9e3779b97f4a7c15ull) >> 32;
    data[i] = Scalar(integral ? Number(bits % 101) : Number((int(bits % 255) - 127) / 128.0f));
  }
}

struct Tally {
  unsigned long long wrong;
  unsigned long long first_complement;  // So that a tally of zeros means "none".
};

__device__ bool agree(const Element& actual, const Element& expected, double tolerance) {
  struct alignas(alignof(Element)) Bytes {
    unsigned char at[sizeof(Element)];
  };
  const Bytes a = reinterpret_cast<const Bytes&>(actual);
  const Bytes b = reinterpret_cast<const Bytes&>(expected);
  bool same = true;
  for (unsigned i = 0; i < sizeof(Element); ++i) same = same && a.at[i] == b.at[i];
  if (same || tolerance == 0) return same;
  for (int c = 0; c < components; ++c) {
    const double want = Value(expected).part[c];
    if (!(fabs(Value(actual).part[c] - want) <= tolerance * fmax(1.0, fabs(want)))) return false;
  }
  return true;
}

__global__ void compare(const Element* actual, const Element* expected, long long elements,
                        double tolerance, Tally* tally) {
  unsigned long long wrong = 0;
  FOR_EACH(i, elements) {
    if (agree(actual[i], expected[i], tolerance)) continue;
    if (wrong++ == 0) atomicMax(&tally->first_complement, ~(unsigned long long)i);
  }
  if (wrong > 0) atomicAdd(&tally->wrong, wrong);
}
