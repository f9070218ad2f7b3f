// cub: `DeviceReduce` over the terms, with scratch allocated once and the sum written straight to
// mapped memory.
//
// These are Thrust's kernels without Thrust's allocation and copy. A pass is one or two launches
// and a wait.
//
// It pays when you want no kernel of your own and passes take 100 microseconds or more.
#pragma once

#include <stratbench/core/buffer.hpp>
#include <stratbench/core/stream.hpp>
#include <stratbench/core/sum.cuh>
#include <stratbench/reduce_loop/cub_sum.cuh>
#include <stratbench/reduce_loop/problem.cuh>

namespace stratbench::reduce_loop {

template <class Problem>
class Cub {
  static_assert(kSuitsAKernel<Problem>);
  using Sum = SumOf<Problem>;

 public:
  static constexpr Info info = as_rival({"cub", "cub::DeviceReduce with scratch allocated once"});
  static constexpr size_t kSharedBytes = kBlockSumBytes<SumOf<Problem>>;

  explicit Cub(const Problem& problem) : problem_(problem) {
    // Without scratch, CUB only reports how much it wants.
    scratch_ = DeviceBuffer<char>(reduce(coefficients_of(problem, problem.start()), nullptr));
  }

  StateOf<Problem> run(cudaStream_t stream) {
    return loop_on_host(problem_, [&](const auto& coefficients) {
      reduce(coefficients, stream);
      wait(stream);
      return total_[0];
    });
  }

  void rebind(const Problem& problem) { member::replace(problem_, problem); }

 private:
  size_t reduce(const CoefficientsOf<Problem>& coefficients, cudaStream_t stream) {
    return sum_with_cub<Sum>(scratch_.data(), scratch_.size(),
                             TermAt<Problem>{problem_, coefficients}, problem_.size(),
                             total_.data(), stream);
  }

  Problem problem_;
  PinnedBuffer<Sum> total_{1};
  DeviceBuffer<char> scratch_;
};

}  // namespace stratbench::reduce_loop
