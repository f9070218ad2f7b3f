// The strategies of solver_loop, and what every study of that pattern declares.
#pragma once

#include <stratbench/bench/harness/race.cuh>
#include <stratbench/solver_loop/cpu_single.cuh>
#include <stratbench/solver_loop/cpu_threads.cuh>
#include <stratbench/solver_loop/graph_batch.cuh>
#include <stratbench/solver_loop/graph_while.cuh>
#include <stratbench/solver_loop/host_scalars.cuh>
#include <stratbench/solver_loop/persistent_cluster.cuh>
#include <stratbench/solver_loop/persistent_grid.cuh>
#include <stratbench/solver_loop/persistent_on_chip.cuh>
#include <stratbench/solver_loop/queued.cuh>
#include <stratbench/solver_loop/single_block.cuh>

#include <cstdio>

namespace stratbench::solver_loop {

template <class P>
using StrategiesOnCpu = StrategyList<CpuSingle<P>, CpuThreads<P>>;

template <class P>
using StrategiesOnGpu =
    StrategyList<HostScalars<P>, Queued<P>, GraphBatch<P>, GraphWhile<P>, SingleBlock<P>,
                 PersistentGrid<P>, PersistentCluster<P>, PersistentOnChip<P>>;

template <class P>
using Strategies = decltype(StrategiesOnCpu<P>{} + StrategiesOnGpu<P>{});

inline bench::Study pattern_study(const std::string& name) {
  bench::Study study;
  study.name = name;
  study.question = "A solver's pass has several phases, with sums between them. How should it run?";
  study.baseline = "host_scalars";
  study.unit = "row update";
  study.tuning = "block=256,512 batch=4,12,36 shared_kib=128,192";
  return study;
}

/// What the workloads of this pattern share. `Workload` has `job(strategy)`, which returns a
/// Phased.
template <class Problem, class Workload>
class SolverWorkload : public bench::WorkloadDefaults {
  /// A user's own strategy need not, since only the vectors are judged.
  template <class Strategy>
  static constexpr bool kCountsPasses =
      std::is_same_v<decltype(std::declval<Strategy&>().run(cudaStream_t{})), Progress<Problem>>;

 public:
  template <class Strategy>
  void run(Strategy& strategy, cudaStream_t stream) {
    if constexpr (kCountsPasses<Strategy>) {
      found_ = strategy.run(stream);
    } else {
      found_ = {};
      static_cast<void>(strategy.run(stream));
    }
    // The answer is in the vectors, which a resident kernel may still be writing.
    if constexpr (!Strategy::info.on_cpu()) wait(stream);
  }

  template <class Strategy>
  auto limit_passes(Strategy& strategy, uint64_t passes)
      -> std::enable_if_t<kCountsPasses<Strategy>,
                          decltype(strategy.rebind(std::declval<Phased<Problem>>()))> {
    Phased<Problem> loop = static_cast<Workload*>(this)->job(Strategy::info);
    loop.most_passes = std::min(loop.most_passes, passes);
    strategy.rebind(loop);
  }

  template <class Strategy>
  bench::Counters counters(Strategy&) {
    return kCountsPasses<Strategy> ? bench::Counters{{"passes", found_.passes}} : bench::Counters{};
  }

 protected:
  static void print_solution(const double* x, size_t size) {
    std::puts("i,x");
    for (size_t i = 0; i < size; ++i) std::printf("%zu,%.17g\n", i, x[i]);
  }

  Progress<Problem> found_{};
};

}  // namespace stratbench::solver_loop
