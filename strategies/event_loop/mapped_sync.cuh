// mapped_sync, the baseline: the host launches and waits once per event. The kernel writes its
// record to mapped memory, so nothing is copied.
//
// It pays only when the host must act on each event before the next can start.
#pragma once

#include <stratbench/event_loop/batched.cuh>

namespace stratbench::event_loop {

template <class Problem, Stage What = Stage::nothing>
class MappedSync {
 public:
  static constexpr Info info{"mapped_sync", "A launch and a wait per event, with mapped memory"};
  static constexpr size_t kSharedBytes = kBlockSumBytes<SumOf<Problem>>;
  static constexpr bool kWaitsForEachEvent = true;

  explicit MappedSync(const Job<Problem>& job) : kernel_(job.problem), runs_(job) {}

  Progress<Problem> run(cudaStream_t stream, uint64_t number = 0) {
    Progress<Problem> at = runs_.begin(number, stream);
    while (!at.over) {
      kernel_.enqueue(runs_, 1, mapped_.view(), stream);
      wait(stream);
      at = mapped_.deliver(runs_.job, at);
    }
    return at;
  }

  void rebind(const Job<Problem>& job) { runs_.job.rebind(job); }

 private:
  StepKernel<Problem, What> kernel_;
  RunStorage<Problem> runs_;
  Batch<Problem, Memory::pinned> mapped_{1};
};

}  // namespace stratbench::event_loop
