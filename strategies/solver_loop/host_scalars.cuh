// host_scalars: each phase is one kernel, whose sum goes to the host. The host works out the
// scalars, and passes them to the next kernel as arguments.
//
// A phase's vector operations are fused, but the GPU idles for a round trip after every phase.
//
// It pays when the scalars have to be on the host, or when a phase takes a millisecond or more.
#pragma once

#include <stratbench/reduce_loop/single_kernel.cuh>
#include <stratbench/solver_loop/phased.cuh>

namespace stratbench::solver_loop {

template <class Problem>
struct HostScalars : reduce_loop::SingleKernel<Phased<Problem>> {
  using Base = reduce_loop::SingleKernel<Phased<Problem>>;
  using Base::Base;
  static constexpr Info info =
      renamed(Base::info, "host_scalars", "A kernel per phase, with the scalars on the host");
};

}  // namespace stratbench::solver_loop
