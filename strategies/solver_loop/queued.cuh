// queued: the scalars stay on the device, where the last block of each kernel updates them. The
// host launches a batch of passes, and only then looks whether the solve is done. Kernels that
// are launched beyond the end return at once.
//
// It pays when you want ordinary kernels and streams, and a phase takes longer than a launch.
#pragma once

#include <stratbench/reduce_loop/queued.cuh>
#include <stratbench/solver_loop/phased.cuh>

namespace stratbench::solver_loop {

template <class Problem>
struct Queued : reduce_loop::Queued<Phased<Problem>> {
  using Base = reduce_loop::Queued<Phased<Problem>>;
  using Base::Base;
  static constexpr Info info =
      renamed(Base::info, "queued", "Several queued passes between checks");
};

}  // namespace stratbench::solver_loop
