// Launches that nobody waits for in between. The price is that of the slower side: the host
// queueing a kernel, or the GPU starting it.
//
// A programmatic dependent launch lets each kernel start up while the one before still runs.
#pragma once

#include <stratbench/overheads/probe.cuh>

namespace stratbench::overheads {

struct QueuedLaunch : Counted<256> {
  static constexpr Info info{"queued_launch", "A launch behind others in a stream"};

  explicit QueuedLaunch(Job) {}

  void run(cudaStream_t stream) {
    for (int i = 0; i < kOperations; ++i) launch_one(stream);
    wait(stream);
  }
};

template <int = 0>
__global__ void count_dependent_launch(Tally* tally) {
  let_next_kernel_start();
  wait_for_previous_kernel();
  ++*tally;
}

struct DependentLaunch : Requires<needs::dependent_launch>, Counted<256> {
  static constexpr Info info{"dependent_launch", "A queued programmatic dependent launch",
                             needs::dependent_launch};

  explicit DependentLaunch(Job) {}

  void run(cudaStream_t stream) {
    for (int i = 0; i < kOperations; ++i) {
      launch(count_dependent_launch<>, {1, 1, 0, LaunchKind::dependent}, stream, tally());
    }
    wait(stream);
  }
};

}  // namespace stratbench::overheads
