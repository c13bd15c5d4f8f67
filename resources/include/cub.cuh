// CUB's basics, with the operators that most kernels use and that CUB 3 no longer has.
#pragma once

#include <cub/thread/thread_operators.cuh>
#include <cub/util_ptx.cuh>
#include <cub/util_type.cuh>

#if CUB_VERSION >= 300000
#include <cuda/functional>

namespace cub {
using Sum = ::cuda::std::plus<>;
using Max = ::cuda::maximum<>;
using Min = ::cuda::minimum<>;
}  // namespace cub
#endif
