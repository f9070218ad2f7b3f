// Allocating and freeing device memory, from the driver and from a stream-ordered pool, and pinned
// memory. A block is 4 MiB unless the job gives a size.
//
// Only the last block of a run is handed to a kernel, which keeps launches out of the price.
#pragma once

#include <stratbench/overheads/probe.cuh>

#include <cstdint>

namespace stratbench::overheads {

inline constexpr size_t kAllocatedWords = (size_t{4} << 20U) / sizeof(Tally);

inline size_t allocated_words(Job job) {
  return job.bytes == 0 ? kAllocatedWords : ceil_div(job.bytes, sizeof(Tally));
}

template <int = 0>
__global__ void count_through(volatile Tally* last_word, Tally allocations, Tally* tally) {
  *last_word = allocations;
  *tally += *last_word;
}

template <Memory Kind, int Blocks>
class Allocate : public Counted<Blocks> {
 public:
  explicit Allocate(Job job) : words_(allocated_words(job)) {}

  void run(cudaStream_t stream) {
    for (int made = 1; made <= Blocks; ++made) {
      const Buffer<Tally, Kind> block(words_);
      if (made < Blocks) continue;
      launch(count_through<>, {}, stream, block.data() + words_ - 1, made, this->tally());
      wait(stream);
    }
  }

 private:
  size_t words_;
};

struct AllocatePlain : Allocate<Memory::device, 16> {
  static constexpr Info info{"allocate_plain", "cudaMalloc and cudaFree"};
  using Allocate::Allocate;
};

/// Pinning is so slow that one block hides the launch.
struct AllocatePinned : Allocate<Memory::pinned, 1> {
  static constexpr Info info{"allocate_pinned", "cudaHostAlloc and cudaFreeHost"};
  using Allocate::Allocate;
};

class AllocatePooled : Requires<needs::memory_pools>, public Counted<512> {
 public:
  static constexpr Info info{"allocate_pooled", "cudaMallocAsync and cudaFreeAsync",
                             needs::memory_pools};

  explicit AllocatePooled(Job job) : words_(allocated_words(job)) {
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
          cudaMallocFromPoolAsync(&block, words_ * sizeof(Tally), pool_.get(), stream));
      if (made == kOperations)
        launch(count_through<>, {}, stream, block + words_ - 1, made, tally());
      STRATBENCH_CHECK(cudaFreeAsync(block, stream));
    }
    wait(stream);
  }

 private:
  size_t words_;
  Owned<cudaMemPool_t, cudaMemPoolDestroy> pool_;
};

}  // namespace stratbench::overheads
