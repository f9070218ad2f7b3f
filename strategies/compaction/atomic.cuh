// atomic: each record takes its place with an atomicAdd of its own.
//
// The compiler merges the adds that a warp makes at the same moment, so this is less naive than it
// looks. All warps still queue at one address, and their stores are scattered.
//
// It pays when few items find anything, or the solver is slow enough to hide the queue.
#pragma once

#include <stratbench/compaction/delivery.cuh>

namespace stratbench::compaction {

template <class Problem>
__global__ void reserve_each_record(Problem problem, size_t first, size_t end,
                                    OutputOf<Problem> output, Count* count) {
  const size_t item = first + grid_thread();
  const auto found = found_by(problem, item, end);
#pragma unroll
  for (int slot = 0; slot < Problem::kMost; ++slot) {
    if (slot < found.count()) output.put(atomicAdd(count, 1), item, found[slot]);
  }
}

template <class Problem>
struct Atomic : WatchedReserving<Problem> {
  static constexpr Info info{"atomic", "One atomicAdd for each record", needs::nothing,
                             gives_up::order, block_knob()};

  explicit Atomic(const Job<Problem>& job, int block = info.knob.preset)
      : WatchedReserving<Problem>(job, reserve_each_record<Watched<Problem>>,
                                  info.knob.checked(block)) {}
};

}  // namespace stratbench::compaction
