// The scan by which a block gives each of its records a place.
#pragma once

#include <stratbench/core/sum.cuh>

namespace stratbench::compaction {

inline constexpr int kMostTileThreads = 512;
inline constexpr Knob kTileKnob = block_knob(256, kMostTileThreads);

/// The sum over this lane and those below it.
__device__ inline unsigned warp_running_sum(unsigned value) {
#pragma unroll
  for (int distance = 1; distance < kWarp; distance *= 2) {
    const unsigned below = __shfl_up_sync(kAllLanes, value, distance);
    if (lane_id() >= distance) value += below;
  }
  return value;
}

struct WarpsScanned {
  unsigned before;  ///< The records of the warps before this one.
  unsigned total;   ///< The records of the whole block.
};

/// All threads call this, once in a kernel. Only the last lane's `warp_total` counts.
__device__ inline WarpsScanned scan_warps(unsigned warp_total) {
  __shared__ unsigned warp_totals[kMostTileThreads / kWarp];
  if (lane_id() == kWarp - 1) warp_totals[warp_id()] = warp_total;
  __syncthreads();
  const unsigned theirs = lane_id() < block_warps() ? warp_totals[lane_id()] : 0;
  const unsigned running = warp_running_sum(theirs);
  return {__shfl_sync(kAllLanes, running - theirs, warp_id()),
          __shfl_sync(kAllLanes, running, kWarp - 1)};
}

/// Every thread gets thread 0's `position`. All threads call this, once in a kernel.
__device__ inline uint64_t from_first_thread(uint64_t position) {
  __shared__ uint64_t shared;
  if (threadIdx.x == 0) shared = position;
  __syncthreads();
  return shared;
}

}  // namespace stratbench::compaction
