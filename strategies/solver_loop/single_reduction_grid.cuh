// single_reduction_grid: persistent_grid, on the form of conjugate gradient that has one sum in
// each pass. A pass then has one grid barrier and not two.
//
// The matrix and the vectors stay in global memory, so it needs no plan and takes any size.
//
// It pays while the barriers cost more than the rows, for a matrix that is solved only once.
#pragma once

#include <stratbench/solver_loop/persistent_grid.cuh>
#include <stratbench/solver_loop/single_reduction.cuh>

namespace stratbench::solver_loop {

struct SingleReductionGrid : WithSingleReduction<PersistentGrid> {
  using WithSingleReduction::WithSingleReduction;
  static constexpr Info info =
      for_problems_with("a recurrence that has one sum in each pass",
                        renamed(PersistentGrid<SingleReduction>::info, "single_reduction_grid",
                                "A persistent kernel whose passes have one sum each"));

  const Progress<SingleReduction>* enqueue(cudaStream_t stream) {
    return strategy().enqueue(stream);
  }
};

}  // namespace stratbench::solver_loop
