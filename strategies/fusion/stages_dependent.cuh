// stages_dependent: the four kernels of kernel_per_stage, with programmatic dependent launch.
//
// Each kernel starts, and loads its constants, while the one before it still runs.
//
// It pays for so few series that the kernels take microseconds.
#pragma once

#include <stratbench/fusion/kernel_per_stage.cuh>

namespace stratbench::fusion {

template <class Real, int P>
struct StagesDependent : Requires<needs::dependent_launch>, KernelPerStage<Real, P> {
  static constexpr Info info{"stages_dependent", "A dependent launch for each stage",
                             needs::dependent_launch};

  explicit StagesDependent(const Job<Real, P>& job)
      : KernelPerStage<Real, P>(job, LaunchKind::dependent) {}
};

}  // namespace stratbench::fusion
