// thrust: one `transform_reduce` per pass.
//
// It is the least code, and the map is fused into the reduction. But every call allocates scratch
// memory, waits, copies the sum to the host and frees the scratch again.
//
// It pays when a pass takes a millisecond or more, so that none of this shows.
#pragma once

#include <stratbench/core/sum.cuh>
#include <stratbench/reduce_loop/problem.cuh>

#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/transform_reduce.h>
#include <cuda/std/functional>

namespace stratbench::reduce_loop {

template <class Problem, class Policy>
StateOf<Problem> loop_with_thrust(const Problem& problem, Policy policy) {
  const thrust::counting_iterator<size_t> first(0);
  return loop_on_host(problem, [&](const auto& coefficients) {
    return thrust::transform_reduce(policy, first, first + problem.size(),
                                    TermAt<Problem>{problem, coefficients}, SumOf<Problem>{},
                                    cuda::std::plus<SumOf<Problem>>{});
  });
}

template <class Problem>
class Thrust {
  static_assert(kSuitsAKernel<Problem>);

 public:
  static constexpr Info info = as_rival({"thrust", "Plain thrust::transform_reduce in each pass"});
  static constexpr size_t kSharedBytes = kBlockSumBytes<SumOf<Problem>>;

  explicit Thrust(const Problem& problem) : problem_(problem) {}

  StateOf<Problem> run(cudaStream_t stream) {
    return loop_with_thrust(problem_, thrust::cuda::par.on(stream));
  }

  void rebind(const Problem& problem) { member::replace(problem_, problem); }

 private:
  Problem problem_;
};

}  // namespace stratbench::reduce_loop
