// cpu_threads: the cores share each phase and meet at a spinning barrier after it.
//
// It pays when there is no GPU, or the data is on the host and the solve is short.
#pragma once

#include <stratbench/reduce_loop/cpu_threads.cuh>
#include <stratbench/solver_loop/phased.cuh>

namespace stratbench::solver_loop {

template <class Problem>
struct CpuThreads : reduce_loop::CpuThreads<Phased<Problem>> {
  using Base = reduce_loop::CpuThreads<Phased<Problem>>;
  using Base::Base;
  static constexpr Info info =
      renamed(Base::info, "cpu_threads", "All CPU cores, with one barrier per phase");
};

}  // namespace stratbench::solver_loop
