// The strategies of compaction, and what every study of that pattern declares.
#pragma once

#include <stratbench/bench/harness/race.cuh>
#include <stratbench/compaction/atomic.cuh>
#include <stratbench/compaction/block_atomic.cuh>
#include <stratbench/compaction/count_scan_write.cuh>
#include <stratbench/compaction/cpu_threads.cuh>
#include <stratbench/compaction/cub_if.cuh>
#include <stratbench/compaction/cub_scan.cuh>
#include <stratbench/compaction/cub_select.cuh>
#include <stratbench/compaction/mapped_direct.cuh>
#include <stratbench/compaction/mapped_ordered.cuh>
#include <stratbench/compaction/padded.cuh>
#include <stratbench/compaction/pipelined.cuh>
#include <stratbench/compaction/resident_ordered.cuh>
#include <stratbench/compaction/single_pass_ordered.cuh>
#include <stratbench/compaction/thrust_copy_if.cuh>
#include <stratbench/compaction/warp_atomic.cuh>

namespace stratbench::compaction {

template <class P>
using Strategies =
    StrategyList<CpuThreads<P>, Padded<P>, Atomic<P>, ThrustCopyIf<P>, CubIf<P>, CubSelect<P>,
                 CubScan<P>, WarpAtomic<P>, BlockAtomic<P>, MappedDirect<P>, CountScanWrite<P>,
                 SinglePassOrdered<P>, MappedOrdered<P>, Pipelined<P>, ResidentOrdered<P>>;

inline bench::Axis target_axis() {
  return bench::Axis::choice("target", "Where the records are wanted", {"host", "device"});
}

inline bench::Study pattern_study(const std::string& name) {
  bench::Study study;
  study.name = name;
  study.question = "Each thread finds a few results or none. How do I collect only the real ones?";
  study.baseline = "padded";
  study.unit = "item";
  study.tuning = "block=128,256,512 chunks=8,32";
  return study;
}

}  // namespace stratbench::compaction
