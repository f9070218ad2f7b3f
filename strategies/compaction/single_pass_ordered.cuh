// single_pass_ordered: solves and compacts in one kernel, in order, by decoupled look-back.
//
// A tile posts its own count as soon as it knows it. It then reads the posts of the tiles before
// it, back to one that has posted a running total, and posts its own running total. Tiles are
// numbered as their blocks start, so a tile only ever waits for blocks that are already running.
// The whole block looks back at once: with a cheap solver, a warp's 32 posts per trip are too few.
//
// It pays whenever order matters and the solver is worth running only once.
#pragma once

#include <stratbench/compaction/delivery.cuh>
#include <stratbench/compaction/tile.cuh>
#include <stratbench/core/mailbox.cuh>

#include <cuda/atomic>

namespace stratbench::compaction {

/// A post is a count with one of these bits, in one word, so it needs no fence. Zero is no post.
inline constexpr Count kOwnCount = Count{1} << 62U;
inline constexpr Count kRunningTotal = Count{1} << 63U;

using Post = cuda::atomic_ref<Count, cuda::thread_scope_device>;

/// The number of records in the tiles before `number`. All threads of the block call this.
__device__ inline Count look_back(Count* posts, int number) {
  __shared__ Count warp_sums[kMostTileThreads / kWarp];
  Count before = 0;
  for (int other = number - 1 - static_cast<int>(threadIdx.x);; other -= blockDim.x) {
    Count post = kRunningTotal;
    if (other >= 0) {
      wait_for_block(
          [&] { return (post = Post(posts[other]).load(cuda::memory_order_relaxed)) != 0; });
    }
    const unsigned totals = __ballot_sync(kAllLanes, (post & kRunningTotal) != 0);
    const bool covered = (totals & ((1U << lane_id()) - 1)) != 0;
    const Count sum = warp_sum(covered ? 0 : post % kOwnCount);
    if (lane_id() == 0) warp_sums[warp_id()] = sum | (totals != 0 ? kRunningTotal : 0);
    __syncthreads();
    for (int warp = 0; warp < block_warps(); ++warp) {
      before += warp_sums[warp] % kOwnCount;
      if ((warp_sums[warp] & kRunningTotal) != 0) return before;
    }
    __syncthreads();
  }
}

/// `posts` has a word for each tile, and then the counter that numbers them.
template <class Problem>
__global__ __launch_bounds__(kMostTileThreads,
                             2) void solve_in_order(Problem problem, size_t size, Count* posts,
                                                    OutputOf<Problem> output, Count* count) {
  __shared__ int number;
  if (threadIdx.x == 0) number = static_cast<int>(atomicAdd(&posts[gridDim.x], 1));
  __syncthreads();
  const Tile<Problem> tile(problem, 0, size, number);
  Post mine(posts[number]);
  if (threadIdx.x == 0) mine.store(kOwnCount | tile.total(), cuda::memory_order_relaxed);

  tile.write(output, [&] {
    const Count before = look_back(posts, number);
    if (threadIdx.x == 0) {
      mine.store(kRunningTotal | (before + tile.total()), cuda::memory_order_relaxed);
      if (number == gridDim.x - 1) *count = before + tile.total();
    }
    return before;
  });
}

template <class Problem>
class SinglePassOrdered : public Delivering<Problem> {
  using Delivering<Problem>::delivery_;

 public:
  static constexpr Info info{"single_pass_ordered", "One kernel that solves and compacts in order",
                             needs::nothing, gives_up::nothing, kTileKnob};

  explicit SinglePassOrdered(const Job<Problem>& job, int block = info.knob.preset)
      : Delivering<Problem>(job),
        shape_(Tile<Problem>::shape(solve_in_order<Watched<Problem>>, job.problem.size(), block)),
        posts_(size_t{1} + shape_.grid) {}

  uint64_t run(cudaStream_t stream) {
    solve(count_.data(), stream);
    wait(stream);
    return delivery_.finish(count_[0], stream);
  }

  const Count* enqueue(cudaStream_t stream) {
    solve(delivery_.count_on_device(), stream);
    return delivery_.count_on_device();
  }

 private:
  void solve(Count* count, cudaStream_t stream) const {
    zero_async(posts_.data(), posts_.size(), stream);
    launch(solve_in_order<Watched<Problem>>, shape_, stream, delivery_.watched(),
           delivery_.job.problem.size(), posts_.data(), delivery_.on_device(), count);
  }

  Shape shape_;
  DeviceBuffer<Count> posts_;
  PinnedBuffer<Count> count_{1};
};

}  // namespace stratbench::compaction
