// two_kernels, the baseline: a map kernel stores every term, a reduce kernel adds them up, and the
// sum is copied into a host variable, where the host decides.
//
// Each pass pays two launches and a blocking copy, and sends the terms through memory.
//
// It pays when the terms are wanted for something else, or when passes are long and few.
#pragma once

#include <stratbench/core/buffer.hpp>
#include <stratbench/core/launch.cuh>
#include <stratbench/core/stream.hpp>
#include <stratbench/core/sum.cuh>
#include <stratbench/reduce_loop/problem.cuh>

namespace stratbench::reduce_loop {

template <class Problem>
__global__ void map_terms(Problem problem, CoefficientsOf<Problem> coefficients, size_t size,
                          SumOf<Problem>* terms) {
  for (size_t i = grid_thread(); i < size; i += grid_threads()) {
    terms[i] = term_at(problem, i, coefficients);
  }
}

template <class Sum>
__global__ void reduce_terms(const Sum* __restrict__ terms, size_t size, GridSum<Sum> grid_sum,
                             Sum* total) {
  Sum sum{};
#pragma unroll 8
  for (size_t i = grid_thread(); i < size; i += grid_threads()) sum = sum + terms[i];
  if (grid_sum.finish(sum)) *total = sum;
}

template <class Problem>
class TwoKernels {
  static_assert(kSuitsAKernel<Problem>);
  using Sum = SumOf<Problem>;

 public:
  static constexpr Info info{"two_kernels", "Two kernels and a copy in each pass", needs::nothing,
                             gives_up::nothing, block_knob()};
  static constexpr size_t kSharedBytes = kBlockSumBytes<SumOf<Problem>>;

  explicit TwoKernels(const Problem& problem, int block = info.knob.preset)
      : problem_(problem),
        map_{grid_for(map_terms<Problem>, problem.size(), info.knob.checked(block)), block},
        reduce_{grid_for(reduce_terms<Sum>, problem.size() / kTermsPerReducer, block), block},
        terms_(problem.size()),
        grid_sum_(reduce_.grid) {}

  StateOf<Problem> run(cudaStream_t stream) {
    return loop_on_host(problem_, [&](const auto& coefficients) {
      launch(map_terms<Problem>, map_, stream, problem_, coefficients, terms_.size(),
             terms_.data());
      launch(reduce_terms<Sum>, reduce_, stream, terms_.data(), terms_.size(), grid_sum_.view(),
             total_.data());
      Sum sum{};
      copy_async(&sum, total_.data(), 1, stream);
      wait(stream);
      return sum;
    });
  }

  void rebind(const Problem& problem) { member::replace(problem_, problem); }

 private:
  static constexpr size_t kTermsPerReducer = 8;

  Problem problem_;
  Shape map_;
  Shape reduce_;
  DeviceBuffer<Sum> terms_;
  GridSumStorage<Sum> grid_sum_;
  DeviceBuffer<Sum> total_{1};
};

}  // namespace stratbench::reduce_loop
