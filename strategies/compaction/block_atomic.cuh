// block_atomic: a block solves a tile of items, and takes their places with one atomicAdd.
//
// Records leave through shared memory as whole cache lines. They keep their order within a tile,
// but tiles land in the order in which they finish.
//
// It pays at nearly every density, if order does not matter.
#pragma once

#include <stratbench/compaction/delivery.cuh>
#include <stratbench/compaction/tile.cuh>

namespace stratbench::compaction {

template <class Problem>
__global__ __launch_bounds__(kMostTileThreads,
                             2) void reserve_by_block(Problem problem, size_t first, size_t end,
                                                      OutputOf<Problem> output, Count* count) {
  const Tile<Problem> tile(problem, first, end, blockIdx.x);
  if (tile.total() == 0) return;
  // The places are asked for before the records are listed, so that the answer travels meanwhile.
  const Count start = threadIdx.x == 0 ? atomicAdd(count, tile.total()) : 0;
  tile.write(output, [=] { return start; });
}

template <class Problem>
struct BlockAtomic : WatchedReserving<Problem> {
  static constexpr Info info{"block_atomic", "One atomicAdd for each block", needs::nothing,
                             gives_up::order, kTileKnob};

  explicit BlockAtomic(const Job<Problem>& job, int block = info.knob.preset)
      : WatchedReserving<Problem>(
            job, reserve_by_block<Watched<Problem>>,
            Tile<Problem>::shape(reserve_by_block<Watched<Problem>>, job.problem.size(), block)) {}
};

}  // namespace stratbench::compaction
