// partials_graph: the two kernels of block_partials, but the second one decides, and a batch of
// passes is launched as one graph.
//
// It differs from graph_batch only in how the blocks' sums meet: in a second kernel, where
// graph_batch lets the last block add them up. So the two show what that second kernel costs.
//
// It pays where graph_batch does, and needs neither atomics nor fences.
#pragma once

#include <stratbench/core/graph.hpp>
#include <stratbench/core/launch.cuh>
#include <stratbench/core/sum.cuh>
#include <stratbench/reduce_loop/device_state.cuh>

namespace stratbench::reduce_loop {

template <class Problem>
__global__ void partials_at_state(Problem problem, size_t size, const StateOf<Problem>* state,
                                  SumOf<Problem>* partials) {
  __shared__ SharedArray<SumOf<Problem>, kWarp> scratch;
  const StateOf<Problem> before = *state;
  if (problem.done(before)) return;
  const auto mine =
      strided_sum(problem, coefficients_of(problem, before), grid_thread(), grid_threads(), size);
  const auto sum = block_sum(mine, scratch.data());
  if (threadIdx.x == 0) partials[blockIdx.x] = sum;
}

template <class Problem>
__global__ void decide_from_partials(Problem problem, const SumOf<Problem>* partials,
                                     unsigned count, StateView<Problem> loop) {
  __shared__ SharedArray<SumOf<Problem>, kWarp> scratch;
  const StateOf<Problem> before = *loop.state;
  if (problem.done(before)) return;
  SumOf<Problem> sum{};
  for (unsigned i = threadIdx.x; i < count; i += blockDim.x) sum = sum + partials[i];
  sum = block_sum(sum, scratch.data());
  if (threadIdx.x == 0) loop.end_pass(problem, before, sum);
}

template <class Problem>
class PartialsGraph {
  static_assert(kSuitsAKernel<Problem>);
  static constexpr int kBlock = block_knob().preset;

 public:
  static constexpr Info info{"partials_graph", "A graph of passes, each with a small second kernel",
                             needs::nothing, gives_up::nothing, kPassBatchKnob};
  static constexpr size_t kSharedBytes = kBlockSumBytes<SumOf<Problem>>;

  explicit PartialsGraph(const Problem& problem, int batch = info.knob.preset)
      : problem_(problem),
        batch_(info.knob.checked(batch)),
        partials_(grid_for(partials_at_state<Problem>, problem.size(), kBlock)),
        graph_(capture()) {}

  StateOf<Problem> run(cudaStream_t stream) {
    return state_.run(problem_, stream, [&] { graph_.launch(stream); });
  }

  void rebind(const Problem& problem) {
    member::replace(problem_, problem);
    graph_ = capture();
  }

 private:
  Graph capture() const {
    const auto grid = static_cast<int>(partials_.size());
    return Graph::capture([&](cudaStream_t stream) {
      for (int pass = 0; pass < batch_; ++pass) {
        launch(partials_at_state<Problem>, {grid, kBlock}, stream, problem_, problem_.size(),
               state_.view().state, partials_.data());
        launch(decide_from_partials<Problem>, {1, kBlock}, stream, problem_, partials_.data(), grid,
               state_.view());
      }
    });
  }

  Problem problem_;
  int batch_;
  DeviceBuffer<SumOf<Problem>> partials_;
  DeviceState<Problem> state_;
  Graph graph_;
};

}  // namespace stratbench::reduce_loop
