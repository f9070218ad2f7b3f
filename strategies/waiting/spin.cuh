// spin, the baseline: cudaStreamSynchronize spins until the kernel has ended.
//
// CUDA does this by default when there are more cores than contexts. It keeps a core fully busy.
//
// It pays when the kernel is short, or the core has nothing else to do.
#pragma once

#include <stratbench/waiting/job.cuh>

namespace stratbench::waiting {

struct Spin : Launcher {
  static constexpr Info info = as_rival({"spin", "Spinning in cudaStreamSynchronize, the default",
                                         needs::nothing, gives_up::idle_core});
  static constexpr unsigned kWaitPolicy = cudaDeviceScheduleSpin;
  using Launcher::Launcher;

  void run(cudaStream_t stream) {
    launch_work(stream);
    STRATBENCH_CHECK(cudaStreamSynchronize(stream));
  }
};

}  // namespace stratbench::waiting
