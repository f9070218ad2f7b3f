// cpu_single: one core does every phase, vectorised where the compiler can do that.
//
// It pays when a whole pass takes less than a few microseconds: up to a few hundred items.
#pragma once

#include <stratbench/reduce_loop/cpu_single.cuh>
#include <stratbench/solver_loop/phased.cuh>

namespace stratbench::solver_loop {

template <class Problem>
struct CpuSingle : reduce_loop::CpuSingle<Phased<Problem>> {
  using Base = reduce_loop::CpuSingle<Phased<Problem>>;
  using Base::Base;
  static constexpr Info info = renamed(Base::info, "cpu_single", "One CPU core");
};

}  // namespace stratbench::solver_loop
