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

/// The first 20 bits of 1 / value, for a normal number.
__device__ inline double rough_reciprocal(double value) {
  double rough = 0;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(rough) : "d"(value));
  return rough;
}

/// A barrier for `threads` of the block, a whole number of warps. The rest may do something else.
__device__ inline void sync_named_barrier(int threads) {
  asm volatile("bar.sync 1, %0;" ::"r"(threads) : "memory");
}

/// An mbarrier: a word of shared memory that counts the bytes which asynchronous stores and copies
/// deliver to its block. A phase ends when all that `expect` announced have come. It needs sm_90.
class ByteBarrier {
 public:
  /// One thread calls this. A barrier of all that will use it must follow.
  __device__ void initialise() {
#if __CUDA_ARCH__ >= 900
    asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(address_of(this)) : "memory");
    asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
    release_to_copies();
#endif
  }

  /// One thread calls this in each phase. The bytes may come before it.
  __device__ void expect([[maybe_unused]] unsigned bytes) {
#if __CUDA_ARCH__ >= 900
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(address_of(this)),
                 "r"(bytes)
                 : "memory");
#endif
  }

  /// Waits for copies. Phases count from 0. This one must be under way, or the last that ended.
  __device__ void wait([[maybe_unused]] unsigned phase) {
#if __CUDA_ARCH__ >= 900
    for (unsigned ended = 0; ended == 0;) {
      asm volatile(
          "{ .reg .pred ended;"
          "  mbarrier.try_wait.parity.shared::cta.b64 ended, [%1], %2;"
          "  selp.u32 %0, 1, 0, ended; }"
          : "=r"(ended)
          : "r"(address_of(this)), "r"(phase % 2)
          : "memory");
    }
#endif
  }

  /// The same for the stores of other blocks. This one also empties the L1 cache.
  __device__ void wait_for_cluster([[maybe_unused]] unsigned phase) {
#if __CUDA_ARCH__ >= 900
    for (unsigned ended = 0; ended == 0;) {
      asm volatile(
          "{ .reg .pred ended;"
          "  mbarrier.try_wait.parity.acquire.cluster.shared::cta.b64 ended, [%1], %2;"
          "  selp.u32 %0, 1, 0, ended; }"
          : "=r"(ended)
          : "r"(address_of(this)), "r"(phase % 2)
          : "memory");
    }
#endif
  }

  /// Stores to `place` in the shared memory of a block of the cluster, whose own barrier counts it.
  __device__ void store_in([[maybe_unused]] unsigned block, [[maybe_unused]] double* place,
                           [[maybe_unused]] double value) {
#if __CUDA_ARCH__ >= 900
    asm volatile(
        "{ .reg .u32 place, barrier;"
        "  mapa.shared::cluster.u32 place, %0, %2;"
        "  mapa.shared::cluster.u32 barrier, %1, %2;"
        "  st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.b64 [place], %3, [barrier]; "
        "}" ::"r"(address_of(place)),
        "r"(address_of(this)), "r"(block), "l"(__double_as_longlong(value))
        : "memory");
#endif
  }

  /// Has the copy engine fetch global memory that will not be read again. Both addresses and the
  /// size are multiples of 16.
  __device__ void copy_in([[maybe_unused]] void* to, [[maybe_unused]] const void* from,
                          [[maybe_unused]] unsigned bytes) {
#if __CUDA_ARCH__ >= 900
    asm volatile(
        "{ .reg .b64 policy;"
        "  createpolicy.fractional.L2::evict_first.b64 policy, 1.0;"
        "  cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.L2::cache_hint"
        "    [%0], [%1], %2, [%3], policy; }" ::"r"(address_of(to)),
        "l"(__cvta_generic_to_global(from)), "r"(bytes), "r"(address_of(this))
        : "memory");
#endif
  }

  /// Orders this thread's use of shared memory before the copies that follow the next barrier.
  __device__ static void release_to_copies() {
#if __CUDA_ARCH__ >= 900
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
#endif
  }

 private:
  __device__ static unsigned address_of(const void* in_shared) {
    return static_cast<unsigned>(__cvta_generic_to_shared(in_shared));
  }

  uint64_t word_;
};

}  // namespace stratbench
