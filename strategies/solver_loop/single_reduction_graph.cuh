// single_reduction_graph: graph_batch, on the form of conjugate gradient that has one sum in each
// pass. A pass is then one kernel and not two.
//
// This is what a solver library offers against the cost of its reductions.
//
// It pays when passes are short, and the GPU must stay open to other work between them.
#pragma once

#include <stratbench/solver_loop/graph_batch.cuh>
#include <stratbench/solver_loop/single_reduction.cuh>

namespace stratbench::solver_loop {

struct SingleReductionGraph : WithSingleReduction<GraphBatch> {
  using WithSingleReduction::WithSingleReduction;
  static constexpr Info info =
      as_rival(renamed(GraphBatch<SingleReduction>::info, "single_reduction_graph",
                       "A graph of passes that have one sum each"));
};

}  // namespace stratbench::solver_loop
