// graph_while: a graph's WHILE node repeats the one-step kernel until the batch is full or the run
// is over. Then the batch is copied.
//
// No launch is wasted and the graph is tiny, but a trip round the node costs about a queued launch.
//
// It pays when the step has to stay a kernel of its own, and the host has other work meanwhile.
#pragma once

#include <stratbench/core/graph.hpp>
#include <stratbench/event_loop/batched.cuh>

namespace stratbench::event_loop {

struct LeaveWhenFull {
  cudaGraphConditionalHandle condition;
  int batch;

  __device__ void operator()(bool over, uint64_t events) const {
    if (over || events % batch == 0) cudaGraphSetConditional(condition, 0);
  }
};

template <class Problem>
class GraphWhile : Requires<needs::conditional_graphs> {
 public:
  static constexpr Info info{"graph_while", "A graph whose WHILE node repeats the step",
                             needs::conditional_graphs, gives_up::nothing, kBatchKnob};
  static constexpr size_t kSharedBytes = kBlockSumBytes<SumOf<Problem>>;

  explicit GraphWhile(const Job<Problem>& job, int batch = info.knob.preset)
      : runs_(job), on_device_(info.knob.checked(batch)), on_host_(batch), graph_(capture()) {}

  Progress<Problem> run(cudaStream_t stream, uint64_t number = 0) {
    return runs_.run_in_batches(number, on_host_, stream, [&] {
      graph_.launch(stream);
      on_host_.enqueue_copy_from(on_device_, stream);
    });
  }

  void rebind(const Job<Problem>& job) {
    runs_.job.rebind(job);
    graph_ = capture();
  }

 private:
  Graph capture() const {
    const StepKernel<Problem, Stage::nothing, LeaveWhenFull> kernel(runs_.job.problem);
    return Graph::capture_loop([&](cudaStream_t stream, cudaGraphConditionalHandle condition) {
      const BatchView<Problem> batch = on_device_.view();
      kernel.enqueue(runs_, 1, batch, stream, {condition, batch.capacity});
    });
  }

  RunStorage<Problem> runs_;
  Batch<Problem, Memory::device> on_device_;
  Batch<Problem, Memory::pinned> on_host_;
  Graph graph_;
};

}  // namespace stratbench::event_loop
