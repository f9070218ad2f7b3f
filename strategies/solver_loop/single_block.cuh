// single_block: one block runs the whole solve, with one __syncthreads after each phase.
//
// No barrier is cheaper, and the data stays in one L1 cache, but one multiprocessor does all the
// work.
//
// It pays up to a few thousand items.
#pragma once

#include <stratbench/reduce_loop/single_block.cuh>
#include <stratbench/solver_loop/phased.cuh>

namespace stratbench::solver_loop {

template <class Problem>
struct SingleBlock : reduce_loop::SingleBlock<Phased<Problem>> {
  using Base = reduce_loop::SingleBlock<Phased<Problem>>;
  using Base::Base;
  static constexpr Info info = renamed(Base::info, "single_block", "One block for the whole solve");
};

}  // namespace stratbench::solver_loop
