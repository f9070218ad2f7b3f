// graph_batch: a batch of one-step launches and their copy, captured once as a graph.
//
// The host pays one launch per batch, and the GPU starts a graph's nodes sooner than queued
// kernels.
//
// It pays when the step has to stay a kernel of its own, and the run is long enough to repay the
// graph.
#pragma once

#include <stratbench/core/graph.hpp>
#include <stratbench/event_loop/batched.cuh>

namespace stratbench::event_loop {

template <class Problem>
class GraphBatch {
 public:
  static constexpr Info info{"graph_batch", "A graph of one-step launches and a copy",
                             needs::nothing, gives_up::nothing, kBatchKnob};
  static constexpr size_t kSharedBytes = kBlockSumBytes<SumOf<Problem>>;

  explicit GraphBatch(const Job<Problem>& job, int batch = info.knob.preset)
      : runs_(job), on_device_(info.knob.checked(batch)), on_host_(batch), graph_(capture()) {}

  Progress<Problem> run(cudaStream_t stream, uint64_t number = 0) {
    return runs_.run_in_batches(number, on_host_, stream, [&] { graph_.launch(stream); });
  }

  void rebind(const Job<Problem>& job) {
    runs_.job.rebind(job);
    graph_ = capture();
  }

 private:
  Graph capture() const {
    const StepKernel<Problem, Stage::nothing> kernel(runs_.job.problem);
    return Graph::capture([&](cudaStream_t stream) {
      const BatchView<Problem> batch = on_device_.view();
      for (int step = 0; step < batch.capacity; ++step) kernel.enqueue(runs_, 1, batch, stream);
      on_host_.enqueue_copy_from(on_device_, stream);
    });
  }

  RunStorage<Problem> runs_;
  Batch<Problem, Memory::device> on_device_;
  Batch<Problem, Memory::pinned> on_host_;
  Graph graph_;
};

}  // namespace stratbench::event_loop
