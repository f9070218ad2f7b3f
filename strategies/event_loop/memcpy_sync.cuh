// memcpy_sync: the host launches, copies to pinned memory and waits once per event.
//
// The copy is a second operation in the stream, and costs that whatever its size.
//
// It pays only when the host must act on each event, and a record is too large to write over the
// link.
#pragma once

#include <stratbench/event_loop/batched.cuh>

namespace stratbench::event_loop {

template <class Problem>
class MemcpySync {
 public:
  static constexpr Info info{"memcpy_sync", "A launch, a copy and a wait per event"};
  static constexpr size_t kSharedBytes = kBlockSumBytes<SumOf<Problem>>;
  static constexpr bool kWaitsForEachEvent = true;

  explicit MemcpySync(const Job<Problem>& job) : kernel_(job.problem), runs_(job) {}

  Progress<Problem> run(cudaStream_t stream, uint64_t number = 0) {
    return runs_.run_in_batches(number, on_host_, stream, [&] {
      kernel_.enqueue(runs_, 1, on_device_.view(), stream);
      on_host_.enqueue_copy_from(on_device_, stream);
    });
  }

  void rebind(const Job<Problem>& job) { runs_.job.rebind(job); }

 private:
  StepKernel<Problem, Stage::nothing> kernel_;
  RunStorage<Problem> runs_;
  Batch<Problem, Memory::device> on_device_{1};
  Batch<Problem, Memory::pinned> on_host_{1};
};

}  // namespace stratbench::event_loop
