// The strategies of event_loop, and what every study of that pattern declares.
#pragma once

#include <stratbench/bench/harness/race.cuh>
#include <stratbench/event_loop/batched.cuh>
#include <stratbench/event_loop/batched_shared.cuh>
#include <stratbench/event_loop/cpu_single.cuh>
#include <stratbench/event_loop/double_buffered.cuh>
#include <stratbench/event_loop/drawn_ahead.cuh>
#include <stratbench/event_loop/drawn_ahead_quick.cuh>
#include <stratbench/event_loop/graph_batch.cuh>
#include <stratbench/event_loop/graph_while.cuh>
#include <stratbench/event_loop/mapped_sync.cuh>
#include <stratbench/event_loop/mapped_sync_shared.cuh>
#include <stratbench/event_loop/memcpy_sync.cuh>
#include <stratbench/event_loop/persistent_ring.cuh>
#include <stratbench/event_loop/quick_steps.cuh>
#include <stratbench/event_loop/speculative.cuh>

namespace stratbench::event_loop {

template <class P>
using StrategiesOnGpu =
    StrategyList<MappedSync<P>, MappedSyncShared<P>, MemcpySync<P>, Speculative<P>, GraphBatch<P>,
                 GraphWhile<P>, Batched<P>, BatchedShared<P>, DoubleBuffered<P>, PersistentRing<P>,
                 DrawnAhead<P>, QuickSteps<P>, DrawnAheadQuick<P>>;

template <class P>
using Strategies = decltype(StrategyList<CpuSingle<P>>{} + StrategiesOnGpu<P>{});

inline bench::Study pattern_study(const std::string& name) {
  bench::Study study;
  study.name = name;
  study.question = "A simulation reports every step to the host. How should it run?";
  study.baseline = "mapped_sync";
  study.unit = "event";
  study.tuning = "batch=100,1000";
  return study;
}

}  // namespace stratbench::event_loop
