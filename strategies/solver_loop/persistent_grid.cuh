// persistent_grid: one cooperative launch runs the whole solve, with a grid barrier after each
// phase. Every thread keeps its own copy of the scalars, and the vectors stay in global memory.
//
// It pays while a phase is short enough for its launch to matter.
#pragma once

#include <stratbench/reduce_loop/persistent_grid.cuh>
#include <stratbench/solver_loop/phased.cuh>

namespace stratbench::solver_loop {

template <class Problem>
struct PersistentGrid : reduce_loop::PersistentGrid<Phased<Problem>> {
  using Base = reduce_loop::PersistentGrid<Phased<Problem>>;
  using Base::Base;
  static constexpr Info info =
      renamed(Base::info, "persistent_grid", "A persistent kernel for the whole solve");
};

}  // namespace stratbench::solver_loop
