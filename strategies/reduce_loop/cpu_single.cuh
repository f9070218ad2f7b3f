// cpu_single: one core does every pass.
//
// A compiler may not reorder floating-point additions, so a plain `sum += term` never vectorises.
// Keeping one running sum for each vector lane gives it the order that it needs.
//
// It pays when a pass takes less than a kernel launch: up to a few hundred cheap terms.
#pragma once

#include <stratbench/reduce_loop/bins.cuh>
#include <stratbench/reduce_loop/problem.cuh>

namespace stratbench::reduce_loop {

template <class Problem>
SumOf<Problem> vectorised_sum(const Problem problem, const CoefficientsOf<Problem> coefficients,
                              size_t begin, size_t end) {
  constexpr size_t kLanes = 32;
  // Halving long ranges keeps the rounding error of a float sum small.
  if (end - begin > 256 * kLanes) {
    const size_t middle = begin + (end - begin) / (2 * kLanes) * kLanes;
    return vectorised_sum(problem, coefficients, begin, middle) +
           vectorised_sum(problem, coefficients, middle, end);
  }
  if constexpr (kAddsIntoBins<Problem>) {
    return sum_in_order(problem, coefficients, begin, end);
  } else {
    SumOf<Problem> lanes[kLanes] = {};
    size_t i = begin;
    for (; i + kLanes <= end; i += kLanes) {
      for (size_t lane = 0; lane < kLanes; ++lane) {
        lanes[lane] = lanes[lane] + term_at(problem, i + lane, coefficients);
      }
    }
    SumOf<Problem> sum{};
    for (; i < end; ++i) sum = sum + term_at(problem, i, coefficients);
    for (const auto& lane : lanes) sum = sum + lane;
    return sum;
  }
}

template <class Problem>
class CpuSingle {
 public:
  static constexpr Info info = as_rival({"cpu_single", "One CPU core, vectorised"});

  explicit CpuSingle(const Problem& problem) : problem_(problem) {}

  StateOf<Problem> run(cudaStream_t = nullptr) {
    return loop_on_host(problem_, [&](const auto& coefficients) {
      return vectorised_sum(problem_, coefficients, 0, problem_.size());
    });
  }

  void rebind(const Problem& problem) { member::replace(problem_, problem); }

 private:
  Problem problem_;
};

}  // namespace stratbench::reduce_loop
