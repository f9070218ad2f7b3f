// The instructions that the patterns need and CUDA 12.4 has no function for. They stand apart so
// that the tests can replace them, and run the kernels on a CPU.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

namespace stratbench {

__device__ inline uint64_t device_nanoseconds() {
  uint64_t now = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
}

/// A barrier for `threads` of the block, a whole number of warps. The rest may do something else.
__device__ inline void sync_named_barrier(int threads) {
  asm volatile("bar.sync 1, %0;" ::"r"(threads) : "memory");
}

}  // namespace stratbench
