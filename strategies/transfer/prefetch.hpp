// cudaMemPrefetchAsync, whose way of naming the destination changed in CUDA 13.
#pragma once

#include <stratbench/core/device.cuh>
#include <stratbench/transfer/job.hpp>

namespace stratbench::transfer {

inline void prefetch_async(const char* managed, size_t bytes, Direction direction,
                           cudaStream_t stream) {
  const bool to_host = direction == Direction::to_host;
#if CUDART_VERSION >= 13000
  const cudaMemLocation place{to_host ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice,
                              current_device()};
  STRATBENCH_CHECK(cudaMemPrefetchAsync(managed, bytes, place, 0, stream));
#else
  const int place = to_host ? cudaCpuDeviceId : current_device();
  STRATBENCH_CHECK(cudaMemPrefetchAsync(managed, bytes, place, stream));
#endif
}

}  // namespace stratbench::transfer
