// A plain loop in place of CUB's scan, so that the kernels before and after it can be tested.
#pragma once

#include <cuda_runtime_api.h>

#include <numeric>

namespace cub {

struct DeviceScan {
  template <class T>
  static cudaError_t InclusiveSum(void* scratch, size_t& bytes, const T* from, T* to, int count,
                                  cudaStream_t stream) {
    if (scratch == nullptr) return emulator::answer(&bytes, 1);
    emulator::enqueue(stream, [=] { std::partial_sum(from, from + count, to); });
    return cudaSuccess;
  }
};

}  // namespace cub
