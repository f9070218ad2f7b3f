// yield: cudaStreamSynchronize spins, but offers its core to other threads as it does so.
//
// If no other thread wants the core, it is just as busy as under `spin`.
//
// It pays when there are more threads than cores.
#pragma once

#include <stratbench/waiting/job.cuh>

namespace stratbench::waiting {

struct Yield : Launcher {
  static constexpr Info info = as_rival(
      {"yield", "Yielding the core in cudaStreamSynchronize", needs::nothing, gives_up::idle_core});
  static constexpr unsigned kWaitPolicy = cudaDeviceScheduleYield;
  using Launcher::Launcher;

  void run(cudaStream_t stream) {
    launch_work(stream);
    STRATBENCH_CHECK(cudaStreamSynchronize(stream));
  }
};

}  // namespace stratbench::waiting
