// Small matrix products in double, by a whole warp. They need sm_80.
//
// The matrices are spread over the warp. With group = lane / 4 and member = lane % 4, a lane holds
// left[group][member], right[member][group], and columns 2 * member and 2 * member + 1 of the
// product's row `group`.
#pragma once

#include <cuda_runtime.h>

namespace stratbench::fusion {

#if __CUDA_ARCH__ >= 800
inline constexpr bool kHasTensorCores = true;
#else
inline constexpr bool kHasTensorCores = false;
#endif

template <class Real>
struct alignas(2 * sizeof(Real)) Two {
  Real first;
  Real second;
};

/// Adds the product of an 8 by 4 and a 4 by 8 matrix to `first` and `second`.
__device__ inline void tensor_multiply_add(double& first, double& second, double left,
                                           double right) {
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%3}, {%0,%1};"
      : "+d"(first), "+d"(second)
      : "d"(left), "d"(right));
#endif
}

/// Two such products with the same right side. On sm_90 they are one instruction.
__device__ inline void tensor_multiply_add(double (&sums)[4], Two<double> left, double right) {
#if __CUDA_ARCH__ >= 900
  asm("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5}, {%6}, "
      "{%0,%1,%2,%3};"
      : "+d"(sums[0]), "+d"(sums[1]), "+d"(sums[2]), "+d"(sums[3])
      : "d"(left.first), "d"(left.second), "d"(right));
#else
  tensor_multiply_add(sums[0], sums[1], left.first, right);
  tensor_multiply_add(sums[2], sums[3], left.second, right);
#endif
}

}  // namespace stratbench::fusion
