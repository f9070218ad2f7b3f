// The strategies of reduce_loop, and what every study of that pattern declares.
#pragma once

#include <stratbench/bench/harness/race.cuh>
#include <stratbench/reduce_loop/block_partials.cuh>
#include <stratbench/reduce_loop/cpu_single.cuh>
#include <stratbench/reduce_loop/cpu_threads.cuh>
#include <stratbench/reduce_loop/cub.cuh>
#include <stratbench/reduce_loop/cub_graph.cuh>
#include <stratbench/reduce_loop/global_atomics.cuh>
#include <stratbench/reduce_loop/graph_batch.cuh>
#include <stratbench/reduce_loop/graph_while.cuh>
#include <stratbench/reduce_loop/lookahead.cuh>
#include <stratbench/reduce_loop/lookahead_shared.cuh>
#include <stratbench/reduce_loop/partials_graph.cuh>
#include <stratbench/reduce_loop/persistent_cluster.cuh>
#include <stratbench/reduce_loop/persistent_grid.cuh>
#include <stratbench/reduce_loop/persistent_on_chip.cuh>
#include <stratbench/reduce_loop/queued.cuh>
#include <stratbench/reduce_loop/shared_bins.cuh>
#include <stratbench/reduce_loop/single_block.cuh>
#include <stratbench/reduce_loop/single_kernel.cuh>
#include <stratbench/reduce_loop/thrust.cuh>
#include <stratbench/reduce_loop/thrust_cached.cuh>
#include <stratbench/reduce_loop/two_kernels.cuh>

namespace stratbench::reduce_loop {

template <class P>
using Strategies =
    StrategyList<CpuSingle<P>, CpuThreads<P>, Thrust<P>, ThrustCached<P>, Cub<P>, CubGraph<P>,
                 TwoKernels<P>, BlockPartials<P>, SingleKernel<P>, Queued<P>, PartialsGraph<P>,
                 GraphBatch<P>, GraphWhile<P>, SingleBlock<P>, PersistentGrid<P>,
                 PersistentCluster<P>, PersistentOnChip<P>, Lookahead<P>, LookaheadShared<P>>;

template <class P>
using StrategiesForBins =
    StrategyList<CpuSingle<P>, CpuThreads<P>, GlobalAtomics<P>, SharedBins<P>>;

inline bench::Study pattern_study(const std::string& name) {
  bench::Study study;
  study.name = name;
  study.question = "A loop sums many terms, decides from the sum, and repeats. How should it run?";
  study.baseline = "two_kernels";
  study.unit = "term";
  study.tuning = "block=128,256,512 batch=4,12,36 depth=3,4,5";
  return study;
}

}  // namespace stratbench::reduce_loop
