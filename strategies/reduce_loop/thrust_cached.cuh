// thrust_cached: `transform_reduce` with an allocator that keeps its scratch memory.
//
// That removes the cudaMalloc and cudaFree from each call. The wait and the copy stay.
//
// It pays whenever Thrust is called in a loop: it is a one-line change.
#pragma once

#include <stratbench/core/thrust_pool.cuh>
#include <stratbench/reduce_loop/thrust.cuh>

#include <memory>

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
    return loop_with_thrust(problem_, thrust::cuda::par(pool_.get()).on(stream));
  }

  void rebind(const Problem& problem) { member::replace(problem_, problem); }

 private:
  Problem problem_;
  std::unique_ptr<ThrustPool> pool_ = std::make_unique<ThrustPool>();
};

}  // namespace stratbench::reduce_loop
