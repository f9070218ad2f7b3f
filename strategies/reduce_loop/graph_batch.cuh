// graph_batch: a batch of device-side passes is captured once as a graph, and launched until the
// state is done. Passes beyond the end return at once.
//
// The host pays one launch per batch, and the GPU starts a graph's nodes sooner than queued
// kernels.
//
// It pays when the loop is run often enough to repay building the graph.
#pragma once

#include <stratbench/core/graph.hpp>
#include <stratbench/reduce_loop/device_passes.cuh>

namespace stratbench::reduce_loop {

template <class Problem>
class GraphBatch {
 public:
  static constexpr Info info = as_rival({"graph_batch", "A graph of several passes between checks",
                                         needs::nothing, gives_up::nothing, kPassBatchKnob});
  static constexpr size_t kSharedBytes = kBlockSumBytes<SumOf<Problem>>;

  explicit GraphBatch(const Problem& problem, int batch = info.knob.preset)
      : batch_(info.knob.checked(batch)),
        passes_(problem, block_knob().preset),
        graph_(capture()) {}

  StateOf<Problem> run(cudaStream_t stream) {
    return passes_.run(stream, [&] { graph_.launch(stream); });
  }

  void rebind(const Problem& problem) {
    passes_.rebind(problem);
    graph_ = capture();
  }

 private:
  Graph capture() const {
    return Graph::capture([&](cudaStream_t stream) {
      for (int pass = 0; pass < batch_; ++pass) passes_.enqueue_pass(stream);
    });
  }

  int batch_;
  DevicePasses<Problem> passes_;
  Graph graph_;
};

}  // namespace stratbench::reduce_loop
