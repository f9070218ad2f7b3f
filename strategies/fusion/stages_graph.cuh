// stages_graph: the four kernels of kernel_per_stage, captured once as a graph.
//
// It saves three launches and nothing else.
//
// It pays for so few series that the kernels take microseconds.
#pragma once

#include <stratbench/core/graph.hpp>
#include <stratbench/fusion/kernel_per_stage.cuh>

namespace stratbench::fusion {

template <class Real, int P>
class StagesGraph : public KernelPerStage<Real, P> {
 public:
  static constexpr Info info{"stages_graph", "A graph of a kernel for each stage"};

  explicit StagesGraph(const Job<Real, P>& job) : KernelPerStage<Real, P>(job), graph_(capture()) {}

  void run(cudaStream_t stream) {
    graph_.launch(stream);
    wait(stream);
  }

  void enqueue(cudaStream_t stream) const {
    graph_.launch_or_capture(stream,
                             [&](cudaStream_t) { KernelPerStage<Real, P>::enqueue(stream); });
  }

  void rebind(const Series<Real>& series) {
    KernelPerStage<Real, P>::rebind(series);
    graph_ = capture();
  }

 private:
  Graph capture() const {
    return Graph::capture([&](cudaStream_t stream) { KernelPerStage<Real, P>::enqueue(stream); });
  }

  Graph graph_;
};

}  // namespace stratbench::fusion
