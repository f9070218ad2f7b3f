// Division for operands that are known to be ordinary: finite, and far from zero in the divisor.
//
// IEEE division on the GPU hides a branch for rare operands, which keeps the instructions round it
// from overlapping. This one has none, and is within an ulp or two.
#pragma once

#include <cuda_runtime.h>

#ifdef __CUDA_ARCH__
#include <stratbench/core/ptx.cuh>
#endif

namespace stratbench {

template <class Real>
__host__ __device__ Real quotient(Real dividend, Real divisor) {
#ifdef __CUDA_ARCH__
  if constexpr (sizeof(Real) == sizeof(float)) {
    return __fdividef(dividend, divisor);
  } else {
    const double rough = rough_reciprocal(divisor);
    const double error = fma(-divisor, rough, 1.0);
    const double estimate = dividend * rough;
    return fma(estimate, fma(error, error, error), estimate);
  }
#else
  return dividend / divisor;
#endif
}

}  // namespace stratbench
