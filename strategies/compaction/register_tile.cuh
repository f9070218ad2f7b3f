// A tile for items that each find one small, bare record or none, as in a filter.
//
// Such an item is too little work to pay for a trip through a padded array. Each thread loads 16
// records into registers, so that all those loads are in flight at once, and a ballot ranks them.
// Only those that are kept go on to shared memory, where they wait in order for their place in the
// output. A warp's lanes take neighbouring items, so its loads and its stores are coalesced.
#pragma once

#include <stratbench/compaction/block_scan.cuh>
#include <stratbench/compaction/delivery.cuh>

namespace stratbench::compaction {

/// A warp stores `count` bare records from `position` on, or those that fit.
template <class Record>
__device__ void store_in_lines(const Output<Record, false>& output, uint64_t position,
                               const Record* records, unsigned count) {
  if (position >= output.capacity) return;
  Record* const to = output.records + position;
  const int fitting = min(uint64_t{count}, output.capacity - position);
  // Each store starts on a cache line, which matters most when it crosses the link.
  const int skew = reinterpret_cast<uintptr_t>(to) / sizeof(Record) % kWarp;
#pragma unroll 4
  for (int i = lane_id() - skew; i < fitting; i += kWarp) {
    if (i >= 0) to[i] = records[i];
  }
}

template <class Problem, bool Keep>
class RegisterTile {
  using Record = RecordOf<Problem>;

 public:
  /// A tile waits once for its place, so it should be as large as shared memory allows.
  static constexpr int kItemsPerThread = sizeof(Record) <= 4 ? 48 : 16;

  template <class Kernel>
  static Shape shape(Kernel kernel, size_t items, int block) {
    const size_t bytes = kTileKnob.checked(block) * kItemsPerThread * sizeof(Record);
    reserve_shared_memory(kernel, bytes);
    return {blocks_for(items, block * kItemsPerThread), block, bytes};
  }

  __device__ RegisterTile(const Problem& problem, size_t first, size_t end, size_t number) {
    const size_t warp_first = first + (number * block_warps() + warp_id()) * kWarpItems;
    // With no test of the index between them, the loads of a whole warp are issued together.
    if (warp_first + kWarpItems <= end) {
      solve([&](size_t item, auto& found) { problem.produce(item, found); }, warp_first);
    } else {
      solve([&](size_t item, auto& found) { found = found_by(problem, item, end); }, warp_first);
    }
    warps_ = scan_warps(count_);
  }

  [[nodiscard]] __device__ unsigned total() const { return warps_.total; }

  template <class Start>
  __device__ void write(const OutputOf<Problem>& output, Start start) const {
    store_in_lines(output, from_first_thread(start()) + warps_.before, lined_up(), count_);
  }

 private:
  static constexpr int kAtOnce = 16;
  static constexpr int kWarpItems = kWarp * kItemsPerThread;

  __device__ static Record* lined_up() { return dynamic_shared<Record>() + warp_id() * kWarpItems; }

  template <class Solve>
  __device__ void solve(Solve solve_item, size_t warp_first) {
#pragma unroll 1
    for (int done = 0; done < kItemsPerThread; done += kAtOnce) {
      FoundOf<Problem> found[kAtOnce];
#pragma unroll
      for (int k = 0; k < kAtOnce; ++k)
        solve_item(warp_first + lane_id() + (done + k) * kWarp, found[k]);
#pragma unroll
      for (const auto& each : found) {
        const unsigned lanes = __ballot_sync(kAllLanes, each.count() > 0);
        const unsigned rank = count_ + __popc(lanes & ((1U << lane_id()) - 1));
        if (Keep && each.count() > 0) lined_up()[rank] = each[0];
        count_ += __popc(lanes);
      }
    }
  }

  unsigned count_ = 0;  ///< The number of this warp's records.
  WarpsScanned warps_;
};

}  // namespace stratbench::compaction
