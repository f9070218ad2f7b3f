// blocking_event: the host sleeps on an event that was made with cudaEventBlockingSync.
//
// It sleeps as `blocking_sync` does, but only in this wait. The rest of the process keeps its
// policy.
//
// It pays for a long wait in a library, or in a program whose other waits are short.
#pragma once

#include <stratbench/waiting/job.cuh>

namespace stratbench::waiting {

class BlockingEvent : public Launcher {
 public:
  static constexpr Info info = as_rival({"blocking_event", "Sleeping on a blocking event"});

  explicit BlockingEvent(const Job& job) : Launcher(job) {
    cudaEvent_t event = nullptr;
    STRATBENCH_CHECK(
        cudaEventCreateWithFlags(&event, cudaEventBlockingSync | cudaEventDisableTiming));
    event_.reset(event);
  }

  void run(cudaStream_t stream) {
    launch_work(stream);
    STRATBENCH_CHECK(cudaEventRecord(event_.get(), stream));
    STRATBENCH_CHECK(cudaEventSynchronize(event_.get()));
  }

 private:
  Owned<cudaEvent_t, cudaEventDestroy> event_;
};

}  // namespace stratbench::waiting
