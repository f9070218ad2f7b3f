// Where resident blocks post how many records each of their tiles has.
//
// A count shares its word with the number of the launch, so it needs no fence, and no launch has
// to clear the last one's posts.
#pragma once

#include <stratbench/core/mailbox.cuh>
#include <stratbench/core/sum.cuh>

#include <cuda/atomic>

namespace stratbench::compaction {

/// In round r, block b has tile r * blocks + b. Every launch posts for every tile.
struct TileCounts {
  using Word = cuda::atomic_ref<unsigned, cuda::thread_scope_device>;
  static constexpr unsigned kCountLimit = 1U << 16U;

  struct OfRound {
    unsigned before_block;
    unsigned all;
  };

  unsigned* posts;
  unsigned* launches;
  unsigned tiles;

  [[nodiscard]] __device__ unsigned tag_of_launch() const { return (*launches + 1) * kCountLimit; }

  __device__ void post(unsigned tile, unsigned tag, unsigned count) const {
    Word(posts[tile]).store(tag + count, cuda::memory_order_relaxed);
  }

  /// A whole warp calls this.
  [[nodiscard]] __device__ OfRound sum_round(unsigned round, unsigned tag) const {
    constexpr unsigned kAtOnce = 5;
    const unsigned blocks = min(gridDim.x, tiles - round * gridDim.x);
    OfRound sums{};
    for (unsigned first = lane_id(); first < blocks; first += kAtOnce * kWarp) {
      unsigned counts[kAtOnce];
      wait_for_block([&] {
        bool all_posted = true;
#pragma unroll
        for (unsigned k = 0; k < kAtOnce; ++k) {
          const unsigned block = min(first + k * kWarp, blocks - 1);
          counts[k] = Word(posts[round * gridDim.x + block]).load(cuda::memory_order_relaxed) - tag;
          all_posted &= counts[k] < kCountLimit;
        }
        return all_posted;
      });
#pragma unroll
      for (unsigned k = 0; k < kAtOnce; ++k) {
        const unsigned block = first + k * kWarp;
        sums.all += block < blocks ? counts[k] : 0;
        sums.before_block += block < blockIdx.x ? counts[k] : 0;
      }
    }
    return {warp_sum(sums.before_block), warp_sum(sums.all)};
  }
};

}  // namespace stratbench::compaction
