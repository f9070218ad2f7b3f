// blocking_sync: cudaStreamSynchronize sleeps until an interrupt says that the kernel has ended.
//
// The core is free meanwhile, but waking up takes tens of microseconds.
//
// It pays when kernels run for a millisecond or so, and the core has other work or costs power.
#pragma once

#include <stratbench/waiting/job.cuh>

namespace stratbench::waiting {

struct BlockingSync : Launcher {
  static constexpr Info info = as_rival({"blocking_sync", "Sleeping in cudaStreamSynchronize"});
  static constexpr unsigned kWaitPolicy = cudaDeviceScheduleBlockingSync;
  using Launcher::Launcher;

  void run(cudaStream_t stream) {
    launch_work(stream);
    STRATBENCH_CHECK(cudaStreamSynchronize(stream));
  }
};

}  // namespace stratbench::waiting
