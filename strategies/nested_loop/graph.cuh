// graph: the three launches of split_kernels, captured once as a graph.
//
// It saves a few microseconds of launches, and none of the serial work.
//
// Pays when the three kernels are very short and run very often.
#pragma once

#include <stratbench/core/graph.hpp>
#include <stratbench/nested_loop/split_kernels.cuh>

namespace stratbench::nested_loop {

class SplitGraph : public SplitKernels {
 public:
  static constexpr Info info{"graph", "The three launches as a graph", needs::nothing,
                             gives_up::nothing, kLoopKnob};

  explicit SplitGraph(const Job& job, int block = info.knob.preset)
      : SplitKernels(job, block),
        graph_(Graph::capture([&](cudaStream_t stream) { enqueue(stream); })) {}

  Integrals run(cudaStream_t stream) {
    graph_.launch(stream);
    return collect(stream);
  }

 private:
  Graph graph_;
};

}  // namespace stratbench::nested_loop
