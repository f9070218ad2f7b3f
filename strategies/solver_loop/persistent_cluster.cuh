// persistent_cluster: one thread block cluster runs the whole solve. Sums cross in shared memory,
// and a hardware barrier ends each phase.
//
// It pays between single_block and persistent_grid, while 16 multiprocessors are enough.
#pragma once

#include <stratbench/reduce_loop/persistent_cluster.cuh>
#include <stratbench/solver_loop/phased.cuh>

namespace stratbench::solver_loop {

template <class Problem>
struct PersistentCluster : reduce_loop::PersistentCluster<Phased<Problem>> {
  using Base = reduce_loop::PersistentCluster<Phased<Problem>>;
  using Base::Base;
  static constexpr Info info =
      renamed(Base::info, "persistent_cluster", "One thread block cluster for the whole solve");
};

}  // namespace stratbench::solver_loop
