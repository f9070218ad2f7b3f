// The strategies of ensemble, and what every study of that pattern declares.
#pragma once

#include <stratbench/bench/harness/race.cuh>
#include <stratbench/ensemble/block_each.cuh>
#include <stratbench/ensemble/block_each_on_chip.cuh>
#include <stratbench/ensemble/cpu_threads.cuh>
#include <stratbench/ensemble/lockstep.cuh>
#include <stratbench/ensemble/one_by_one.cuh>
#include <stratbench/ensemble/queue.cuh>
#include <stratbench/ensemble/streams.cuh>
#include <stratbench/ensemble/thread_each.cuh>
#include <stratbench/ensemble/warp_each.cuh>

namespace stratbench::ensemble {

template <class P>
using Strategies = StrategyList<CpuThreads<P>, OneByOne<P>, Streams<P>, Lockstep<P>, ThreadEach<P>,
                                WarpEach<P>, BlockEach<P>, Queue<P>, BlockEachOnChip<P>>;

inline bench::Axis problems_axis() {
  return bench::Axis::count("problems", "Independent loops", 1000, 1, 1e7);
}

inline bench::Study pattern_study(const std::string& name) {
  bench::Study study;
  study.name = name;
  study.question = "Many small loops are independent, and differ in length. How should they run?";
  study.baseline = "one_by_one";
  study.unit = "term";
  study.tuning = "block=32,128,256,512 batch=12,36 depth=4,5 streams=8,32";
  return study;
}

}  // namespace stratbench::ensemble
