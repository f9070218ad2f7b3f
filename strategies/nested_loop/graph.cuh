// graph: the three launches of split_kernels, captured once as a graph.
//
// It saves a few microseconds of launches, and none of the serial work.
//
// It pays when the three kernels are very short and run very often.
#pragma once

#include <stratbench/core/graph.hpp>
#include <stratbench/nested_loop/split_kernels.cuh>

namespace stratbench::nested_loop {

class SplitGraph : public SplitKernels {
 public:
  static constexpr Info info{"graph", "A graph of three launches", needs::nothing,
                             gives_up::nothing, kLoopKnob};

  explicit SplitGraph(const Job& job, int block = info.knob.preset)
      : SplitKernels(job, block), graph_(capture()) {}

  Integrals run(cudaStream_t stream) {
    graph_.launch(stream);
    return collect(stream);
  }

  const Integrals* enqueue(cudaStream_t stream) const {
    graph_.launch_or_capture(stream, [&](cudaStream_t) { SplitKernels::enqueue(stream); });
    return arrays_.integrals;
  }

  void rebind(const Job& job) {
    SplitKernels::rebind(job);
    graph_ = capture();
  }

 private:
  Graph capture() const {
    return Graph::capture([&](cudaStream_t stream) { SplitKernels::enqueue(stream); });
  }

  Graph graph_;
};

}  // namespace stratbench::nested_loop
