// batched: the loop moves into the kernel, which fills a buffer with records. Then one copy.
//
// The launch, the copy and the wait are shared by a whole batch, and the state stays on the chip.
//
// Pays nearly always, and is the first change to make. The GPU idles while the sink works.
#pragma once

#include <stratbench/event_loop/step_kernel.cuh>

namespace stratbench::event_loop {

template <class Problem, Stage What = Stage::cells>
class Batched {
 public:
  static constexpr Info info{"batched", "A loop in the kernel fills a buffer, then one copy",
                             needs::nothing, gives_up::nothing, kBatchKnob};
  using Kernel = StepKernel<Problem, What>;

  explicit Batched(const Job<Problem>& job, int batch = info.knob.preset)
      : kernel_(job.problem), runs_(job), on_device_(info.knob.checked(batch)), on_host_(batch) {}

  Progress<Problem> run(cudaStream_t stream, uint64_t number = 0) {
    return runs_.run_in_batches(number, on_host_, stream, [&] {
      kernel_.enqueue(runs_, on_device_.view().capacity, on_device_.view(), stream);
      on_host_.enqueue_copy_from(on_device_, stream);
    });
  }

 private:
  Kernel kernel_;
  RunStorage<Problem> runs_;
  Batch<Problem, Memory::device> on_device_;
  Batch<Problem, Memory::pinned> on_host_;
};

}  // namespace stratbench::event_loop
