// thrust_cached: `transform_reduce` with an allocator that keeps its scratch memory.
//
// That removes the cudaMalloc and cudaFree from each call. The wait and the copy stay.
//
// It pays whenever Thrust is called in a loop: it is a one-line change.
#pragma once

#include <stratbench/core/caching_allocator.hpp>
#include <stratbench/reduce_loop/thrust.cuh>

namespace stratbench::reduce_loop {

template <class Problem>
class ThrustCached {
  static_assert(kSuitsAKernel<Problem>);

 public:
  static constexpr Info info =
      as_rival({"thrust_cached", "thrust::transform_reduce with a caching allocator"});
  static constexpr size_t kSharedBytes = kBlockSumBytes<SumOf<Problem>>;

  explicit ThrustCached(const Problem& problem) : problem_(problem) {}

  StateOf<Problem> run(cudaStream_t stream) {
    return loop_with_thrust(problem_, thrust::cuda::par(allocator_).on(stream));
  }

  void rebind(const Problem& problem) { member::replace(problem_, problem); }

 private:
  Problem problem_;
  CachingAllocator allocator_;
};

}  // namespace stratbench::reduce_loop
