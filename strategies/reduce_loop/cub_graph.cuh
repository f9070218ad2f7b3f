// cub_graph: `DeviceReduce` with the host out of the loop. A batch of passes is one graph.
//
// The terms read their coefficients from device memory. CUB hands the sum to an output iterator,
// which decides and leaves the next pass's coefficients there.
//
// It pays when you want a library's sum, and passes are too short to wait for the host after each.
#pragma once

#include <stratbench/core/graph.hpp>
#include <stratbench/core/iterators.cuh>
#include <stratbench/core/launch.cuh>
#include <stratbench/core/sum.cuh>
#include <stratbench/reduce_loop/cub_sum.cuh>
#include <stratbench/reduce_loop/device_state.cuh>

namespace stratbench::reduce_loop {

/// Both the term that CUB sums and the receiver of its total.
template <class Problem>
struct PassForCub {
  using Entry = SumOf<Problem>;

  Problem problem;
  StateView<Problem> loop;
  CoefficientsOf<Problem>* coefficients;

  __device__ SumOf<Problem> operator()(size_t index) const {
    return problem.done(*loop.state) ? SumOf<Problem>{} : term_at(problem, index, *coefficients);
  }

  __host__ __device__ void put(size_t, const SumOf<Problem>& sum) const {
#ifdef __CUDA_ARCH__
    const StateOf<Problem> before = *loop.state;
    if (!problem.done(before) && !loop.end_pass(problem, before, sum)) begin();
#endif
  }

  __device__ void begin() const { *coefficients = coefficients_of(problem, *loop.state); }
};

template <class Problem>
__global__ void begin_passes(PassForCub<Problem> pass) {
  pass.begin();
}

template <class Problem>
class CubGraph {
  static_assert(kSuitsAKernel<Problem>);
  using Sum = SumOf<Problem>;

 public:
  static constexpr Info info = as_rival({"cub_graph", "A graph of cub::DeviceReduce calls",
                                         needs::nothing, gives_up::nothing, kPassBatchKnob});
  static constexpr size_t kSharedBytes = kBlockSumBytes<SumOf<Problem>>;

  explicit CubGraph(const Problem& problem, int batch = info.knob.preset)
      : batch_(info.knob.checked(batch)), pass_{problem, state_.view(), coefficients_.data()} {
    // Without scratch, CUB only reports how much it wants.
    scratch_ = DeviceBuffer<char>(reduce(nullptr));
    graph_ = capture();
  }

  StateOf<Problem> run(cudaStream_t stream) {
    return state_.run(pass_.problem, stream, [&] { graph_.launch(stream); });
  }

  void rebind(const Problem& problem) {
    member::replace(pass_.problem, problem);
    graph_ = capture();
  }

 private:
  Graph capture() {
    return Graph::capture([&](cudaStream_t stream) {
      launch(begin_passes<Problem>, {}, stream, pass_);
      for (int pass = 0; pass < batch_; ++pass) reduce(stream);
    });
  }

  size_t reduce(cudaStream_t stream) {
    return sum_with_cub<Sum>(scratch_.data(), scratch_.size(), pass_, pass_.problem.size(),
                             TabulatingOutput<PassForCub<Problem>>{pass_}, stream);
  }

  int batch_;
  DeviceState<Problem> state_;
  DeviceBuffer<CoefficientsOf<Problem>> coefficients_{1};
  PassForCub<Problem> pass_;
  DeviceBuffer<char> scratch_;
  Graph graph_;
};

}  // namespace stratbench::reduce_loop
