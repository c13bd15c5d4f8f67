// The commonest parts of namespace std. libcu++ has the rest, but takes seconds to compile.
#pragma once

namespace std {

using ::int8_t, ::int16_t, ::int32_t, ::int64_t, ::uint8_t, ::uint16_t, ::uint32_t, ::uint64_t,
    ::intptr_t, ::uintptr_t, ::size_t, ::ptrdiff_t;
typedef decltype(nullptr) nullptr_t;
enum class byte : unsigned char {};

using ::abs, ::labs, ::llabs, ::fabs, ::fabsf, ::fmin, ::fminf, ::fmax, ::fmaxf, ::fdim, ::fma,
    ::fmaf, ::fmod, ::fmodf, ::remainder, ::copysign, ::signbit, ::isnan, ::isinf, ::isfinite,
    ::ceil, ::ceilf, ::floor, ::floorf, ::trunc, ::round, ::roundf, ::lround, ::llround, ::rint,
    ::lrint, ::nearbyint, ::frexp, ::ldexp, ::modf, ::nextafter, ::sqrt, ::sqrtf, ::cbrt, ::hypot,
    ::pow, ::powf, ::exp, ::expf, ::exp2, ::expm1, ::log, ::logf, ::log2, ::log10, ::log1p, ::sin,
    ::sinf, ::cos, ::cosf, ::tan, ::asin, ::acos, ::atan, ::atan2, ::sinh, ::cosh, ::tanh, ::tanhf,
    ::asinh, ::acosh, ::atanh, ::erf, ::erfc, ::tgamma, ::lgamma;
using ::memcpy, ::memset, ::malloc, ::free, ::printf;

template <class T>
__device__ constexpr const T& min(const T& a, const T& b) {
  return b < a ? b : a;
}
template <class T>
__device__ constexpr const T& max(const T& a, const T& b) {
  return a < b ? b : a;
}
template <class T>
__device__ constexpr T min(initializer_list<T> values) {
  T least = *values.begin();
  for (const T& value : values) least = std::min(least, value);
  return least;
}
template <class T>
__device__ constexpr T max(initializer_list<T> values) {
  T most = *values.begin();
  for (const T& value : values) most = std::max(most, value);
  return most;
}
template <class T>
__device__ constexpr const T& clamp(const T& value, const T& low, const T& high) {
  return std::min(std::max(value, low), high);
}
template <class T>
__device__ constexpr void swap(T& a, T& b) {
  T old = a;
  a = b;
  b = old;
}

template <class A, class B>
constexpr bool is_same_v = false;
template <class A>
constexpr bool is_same_v<A, A> = true;
template <class A, class B>
struct is_same {
  static constexpr bool value = is_same_v<A, B>;
  __device__ constexpr operator bool() const { return value; }
  __device__ constexpr bool operator()() const { return value; }
};

template <bool Condition, class T = void>
struct enable_if {};
template <class T>
struct enable_if<true, T> {
  typedef T type;
};
template <bool Condition, class T = void>
using enable_if_t = typename enable_if<Condition, T>::type;

template <bool Condition, class Yes, class No>
struct conditional {
  typedef No type;
};
template <class Yes, class No>
struct conditional<true, Yes, No> {
  typedef Yes type;
};
template <bool Condition, class Yes, class No>
using conditional_t = typename conditional<Condition, Yes, No>::type;

}  // namespace std
