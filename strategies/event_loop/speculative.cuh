// speculative: a batch of one-step launches is queued without waiting, and then one copy. The
// device decides when the run is over, and launches after that do nothing.
//
// An event costs a queued launch instead of a launch and a wait.
//
// It pays when the step has to stay a kernel of its own, such as a library's.
#pragma once

#include <stratbench/event_loop/batched.cuh>

namespace stratbench::event_loop {

template <class Problem>
class Speculative {
 public:
  static constexpr Info info{"speculative", "Many one-step launches between waits", needs::nothing,
                             gives_up::nothing, kBatchKnob};
  static constexpr size_t kSharedBytes = kBlockSumBytes<SumOf<Problem>>;

  explicit Speculative(const Job<Problem>& job, int batch = info.knob.preset)
      : kernel_(job.problem), runs_(job), on_device_(info.knob.checked(batch)), on_host_(batch) {}

  Progress<Problem> run(cudaStream_t stream, uint64_t number = 0) {
    return runs_.run_in_batches(number, on_host_, stream, [&] {
      const BatchView<Problem> batch = on_device_.view();
      for (int step = 0; step < batch.capacity; ++step) kernel_.enqueue(runs_, 1, batch, stream);
      on_host_.enqueue_copy_from(on_device_, stream);
    });
  }

  void rebind(const Job<Problem>& job) { runs_.job.rebind(job); }

 private:
  StepKernel<Problem, Stage::nothing> kernel_;
  RunStorage<Problem> runs_;
  Batch<Problem, Memory::device> on_device_;
  Batch<Problem, Memory::pinned> on_host_;
};

}  // namespace stratbench::event_loop
