// dynamic_parallelism: the serial kernel launches the loop itself. A parent cannot wait for its
// child, so the code after the loop goes in a tail launch, which starts once both have ended.
//
// The kernels are in dynamic_parallelism.cu. That needs relocatable device code, which changes how
// every kernel in its file is compiled, so compile and device-link it apart from the rest.
//
// It pays when only the device knows the length of the loop.
#pragma once

#include <stratbench/nested_loop/workspace.cuh>

namespace stratbench::nested_loop {

class DynamicParallelism : public Workspace {
 public:
  static constexpr Info info{"dynamic_parallelism",
                             "A child kernel for the loop, and a tail launch",
                             needs::dynamic_parallelism, gives_up::nothing, kLoopKnob};

  explicit DynamicParallelism(const Job& job, int block = info.knob.preset)
      : Workspace(job, block) {}

  Integrals run(cudaStream_t stream) {
    enqueue(stream);
    return collect(stream);
  }

  const Integrals* enqueue(cudaStream_t stream) const;

  [[nodiscard]] static void (*loop_kernel())(Arrays);
};

}  // namespace stratbench::nested_loop
