// What nvcc has from the C library and NVRTC lacks, as on 64-bit Linux.
#pragma once

typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef GRIDLENS_INT64 int64_t;
typedef unsigned char uint8_t;
typedef unsigned short uint16_t;
typedef unsigned uint32_t;
typedef unsigned GRIDLENS_INT64 uint64_t;
typedef int64_t intptr_t;
typedef uint64_t uintptr_t;
typedef int64_t intmax_t;
typedef uint64_t uintmax_t;
typedef long ssize_t;
typedef unsigned short ushort;
typedef unsigned uint;
typedef unsigned long ulong;
typedef unsigned char u_int8_t;
typedef unsigned short u_int16_t;
typedef unsigned u_int32_t;
typedef uint64_t u_int64_t;

#define __linux__ 1
#define CUDA_VERSION CUDART_VERSION
#define register
#define offsetof(type, member) ((size_t)__INTADDR__(&((type*)0)->member))

#define CHAR_BIT 8
#define SCHAR_MAX 127
#define SCHAR_MIN (-128)
#define UCHAR_MAX 255
#define CHAR_MAX SCHAR_MAX
#define CHAR_MIN SCHAR_MIN
#define SHRT_MAX 32767
#define SHRT_MIN (-32768)
#define USHRT_MAX 65535
#define INT_MAX 0x7fffffff
#define INT_MIN (-INT_MAX - 1)
#define UINT_MAX 0xffffffffU
#define LONG_MAX 0x7fffffffffffffffL
#define LONG_MIN (-LONG_MAX - 1)
#define ULONG_MAX 0xffffffffffffffffUL
#define LLONG_MAX 0x7fffffffffffffffLL
#define LLONG_MIN (-LLONG_MAX - 1)
#define ULLONG_MAX 0xffffffffffffffffULL
#define INT8_MAX SCHAR_MAX
#define INT8_MIN SCHAR_MIN
#define UINT8_MAX UCHAR_MAX
#define INT16_MAX SHRT_MAX
#define INT16_MIN SHRT_MIN
#define UINT16_MAX USHRT_MAX
#define INT32_MAX INT_MAX
#define INT32_MIN INT_MIN
#define UINT32_MAX UINT_MAX
#define INT64_MAX LONG_MAX
#define INT64_MIN LONG_MIN
#define UINT64_MAX ULONG_MAX
#define SIZE_MAX ULONG_MAX
#define RAND_MAX INT_MAX
#define INT32_C(value) value
#define UINT32_C(value) value##U
#define INT64_C(value) value##L
#define UINT64_C(value) value##UL
#define PRId32 "d"
#define PRIu32 "u"
#define PRId64 "ld"
#define PRIu64 "lu"
#define PRIx64 "lx"

#define FLT_RADIX 2
#define FLT_MANT_DIG 24
#define FLT_DIG 6
#define FLT_MAX_EXP 128
#define FLT_MIN_EXP (-125)
#define FLT_MAX 0x1.fffffep127f
#define FLT_MIN 0x1p-126f
#define FLT_EPSILON 0x1p-23f
#define DBL_MANT_DIG 53
#define DBL_DIG 15
#define DBL_MAX_EXP 1024
#define DBL_MIN_EXP (-1021)
#define DBL_MAX 0x1.fffffffffffffp1023
#define DBL_MIN 0x1p-1022
#define DBL_EPSILON 0x1p-52

// A cast of bits is a constant expression, which `__int_as_float` is not.
#define INFINITY __builtin_bit_cast(float, 0x7f800000)
#define NAN __builtin_bit_cast(float, 0x7fc00000)
#define HUGE_VALF INFINITY
#define HUGE_VAL ((double)INFINITY)
#define MAXFLOAT FLT_MAX
#define M_E 2.718281828459045
#define M_LOG2E 1.4426950408889634
#define M_LOG10E 0.4342944819032518
#define M_LN2 0.6931471805599453
#define M_LN10 2.302585092994046
#define M_PI 3.141592653589793
#define M_PI_2 1.5707963267948966
#define M_PI_4 0.7853981633974483
#define M_1_PI 0.3183098861837907
#define M_2_PI 0.6366197723675814
#define M_2_SQRTPI 1.1283791670955126
#define M_SQRT2 1.4142135623730951
#define M_SQRT1_2 0.7071067811865476

// C++ computes in double when an argument is a whole number, or when the two differ in type.
namespace gridlens_c {
template <class T, class = decltype(T() % 1), class = decltype((int*)nullptr + T())>
using Whole = double;
}  // namespace gridlens_c

#define GRIDLENS_OF_WHOLE(name)                    \
  template <class T, class = gridlens_c::Whole<T>> \
  __device__ double name(T x) {                    \
    return name(static_cast<double>(x));           \
  }
GRIDLENS_OF_WHOLE(sqrt)
GRIDLENS_OF_WHOLE(exp)
GRIDLENS_OF_WHOLE(exp2)
GRIDLENS_OF_WHOLE(log)
GRIDLENS_OF_WHOLE(log2)
GRIDLENS_OF_WHOLE(log10)
GRIDLENS_OF_WHOLE(sin)
GRIDLENS_OF_WHOLE(cos)
GRIDLENS_OF_WHOLE(ceil)
GRIDLENS_OF_WHOLE(floor)
GRIDLENS_OF_WHOLE(round)
GRIDLENS_OF_WHOLE(fabs)

#define GRIDLENS_OF_PAIR(name, A, B) \
  inline __device__ double name(A x, B y) { return name(double(x), double(y)); }
#define GRIDLENS_OF_MIXED(name)         \
  GRIDLENS_OF_PAIR(name, float, double) \
  GRIDLENS_OF_PAIR(name, double, float) \
  GRIDLENS_OF_PAIR(name, int, float)    \
  GRIDLENS_OF_PAIR(name, int, double)   \
  GRIDLENS_OF_PAIR(name, int, int)
GRIDLENS_OF_MIXED(pow)
GRIDLENS_OF_MIXED(fmin)
GRIDLENS_OF_MIXED(fmax)
GRIDLENS_OF_MIXED(fmod)
GRIDLENS_OF_PAIR(fmin, float, int)
GRIDLENS_OF_PAIR(fmax, float, int)
GRIDLENS_OF_PAIR(fmod, float, int)
