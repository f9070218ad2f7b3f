// graph_batch: the kernels of `queued` are captured once as a graph, with a batch of passes in it.
//
// The host pays one launch for each batch, and the GPU starts a graph's nodes sooner.
//
// It pays when phases are short, and the GPU must stay open to other work between them.
#pragma once

#include <stratbench/reduce_loop/graph_batch.cuh>
#include <stratbench/solver_loop/phased.cuh>

namespace stratbench::solver_loop {

template <class Problem>
struct GraphBatch : reduce_loop::GraphBatch<Phased<Problem>> {
  using Base = reduce_loop::GraphBatch<Phased<Problem>>;
  using Base::Base;
  static constexpr Info info =
      renamed(Base::info, "graph_batch", "A graph of several passes between checks");
};

}  // namespace stratbench::solver_loop
