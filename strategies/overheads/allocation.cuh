// Allocating and freeing 4 MiB of device memory, from the driver and from a stream-ordered pool.
//
// Only the last block of a run is handed to a kernel, which keeps launches out of the price.
#pragma once

#include <stratbench/overheads/probe.cuh>

#include <cstdint>

namespace stratbench::overheads {

inline constexpr size_t kAllocatedWords = (size_t{4} << 20U) / sizeof(Tally);

template <int = 0>
__global__ void count_through(volatile Tally* block, Tally allocations, Tally* tally) {
  block[kAllocatedWords - 1] = allocations;
  *tally += block[kAllocatedWords - 1];
}

struct AllocatePlain : Counted<16> {
  static constexpr Info info{"allocate_plain", "cudaMalloc and cudaFree of 4 MiB"};

  explicit AllocatePlain(Job) {}

  void run(cudaStream_t stream) {
    for (int made = 1; made <= kOperations; ++made) {
      const DeviceBuffer<Tally> block(kAllocatedWords);
      if (made < kOperations) continue;
      launch(count_through<>, {}, stream, block.data(), made, tally());
      wait(stream);
    }
  }
};

class AllocatePooled : Requires<needs::memory_pools>, public Counted<512> {
 public:
  static constexpr Info info{"allocate_pooled", "cudaMallocAsync and cudaFreeAsync of 4 MiB",
                             needs::memory_pools};

  explicit AllocatePooled(Job) {
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location = {cudaMemLocationTypeDevice, current_device()};
    cudaMemPool_t pool = nullptr;
    STRATBENCH_CHECK(cudaMemPoolCreate(&pool, &properties));
    pool_.reset(pool);
    // By default a pool gives its memory back at every wait, and so pools nothing.
    uint64_t keep = UINT64_MAX;
    STRATBENCH_CHECK(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep));
  }

  void run(cudaStream_t stream) {
    for (int made = 1; made <= kOperations; ++made) {
      Tally* block = nullptr;
      STRATBENCH_CHECK(
          cudaMallocFromPoolAsync(&block, kAllocatedWords * sizeof(Tally), pool_.get(), stream));
      if (made == kOperations) launch(count_through<>, {}, stream, block, made, tally());
      STRATBENCH_CHECK(cudaFreeAsync(block, stream));
    }
    wait(stream);
  }

 private:
  Owned<cudaMemPool_t, cudaMemPoolDestroy> pool_;
};

}  // namespace stratbench::overheads
