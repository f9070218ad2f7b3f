// stages_graph: the four kernels of kernel_per_stage, captured once as a graph.
//
// It saves three launches and nothing else.
//
// Pays for so few series that the kernels take microseconds.
#pragma once

#include <stratbench/core/graph.hpp>
#include <stratbench/fusion/kernel_per_stage.cuh>

namespace stratbench::fusion {

template <class Real, int P>
class StagesGraph : public KernelPerStage<Real, P> {
 public:
  static constexpr Info info{"stages_graph", "The four kernels as a graph"};

  explicit StagesGraph(const Job<Real, P>& job)
      : KernelPerStage<Real, P>(job),
        graph_(Graph::capture([&](cudaStream_t stream) { this->enqueue(stream); })) {}

  void run(cudaStream_t stream) {
    graph_.launch(stream);
    wait(stream);
  }

 private:
  Graph graph_;
};

}  // namespace stratbench::fusion
