// warp_atomic: a warp adds up its records with shuffles, and takes their places with one atomicAdd.
//
// That is one trip to the counter for each warp, however many records an item has, and an item's
// records stay together.
//
// It pays over `atomic` when items often have several records.
#pragma once

#include <stratbench/compaction/delivery.cuh>
#include <stratbench/compaction/tile.cuh>

namespace stratbench::compaction {

template <class Problem>
__global__ void reserve_by_warp(Problem problem, size_t first, size_t end, OutputOf<Problem> output,
                                Count* count) {
  const size_t item = first + grid_thread();
  const auto found = found_by(problem, item, end);
  if (!__any_sync(kAllLanes, found.count() > 0)) return;
  const unsigned running = warp_running_sum(found.count());
  Count start = 0;
  if (lane_id() == kWarp - 1) start = atomicAdd(count, running);
  start = __shfl_sync(kAllLanes, start, kWarp - 1);
  output.put_all(start + running - found.count(), item, found);
}

template <class Problem>
struct WarpAtomic : WatchedReserving<Problem> {
  static constexpr Info info = as_rival({"warp_atomic", "One atomicAdd for each warp",
                                         needs::nothing, gives_up::order, block_knob()});

  explicit WarpAtomic(const Job<Problem>& job, int block = info.knob.preset)
      : WatchedReserving<Problem>(job, reserve_by_warp<Watched<Problem>>,
                                  info.knob.checked(block)) {}
};

}  // namespace stratbench::compaction
