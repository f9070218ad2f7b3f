// dependent_launch: the three launches of split_kernels, with programmatic dependent launch.
//
// Each kernel is already resident when the one before it ends. That hides the gaps between them,
// and none of the serial work.
//
// It pays when the three kernels are very short.
#pragma once

#include <stratbench/nested_loop/split_kernels.cuh>

namespace stratbench::nested_loop {

struct DependentLaunch : Requires<needs::dependent_launch>, SplitKernels {
  static constexpr Info info{"dependent_launch", "Three dependent launches",
                             needs::dependent_launch, gives_up::nothing, kLoopKnob};

  explicit DependentLaunch(const Job& job, int block = info.knob.preset)
      : SplitKernels(job, block) {}

  Integrals run(cudaStream_t stream) {
    enqueue(stream);
    return collect(stream);
  }

  const Integrals* enqueue(cudaStream_t stream) const {
    return SplitKernels::enqueue(stream, LaunchKind::dependent);
  }
};

}  // namespace stratbench::nested_loop
