// A block's items, solved and lined up for writing.
//
// Each thread solves a few neighbouring items and keeps their records in registers. A scan over the
// block gives each record its place in the tile. The records then pass through shared memory, so
// that they leave as whole cache lines whatever the density.
#pragma once

#include <stratbench/compaction/problem.cuh>
#include <stratbench/core/sum.cuh>

#include <type_traits>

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

template <class Problem>
class Tile {
  using Entry = TaggedOf<Problem>;
  using Word = std::conditional_t<alignof(Entry) % 16 == 0, uint4, uint2>;
  static constexpr unsigned kWordsPerEntry = sizeof(Entry) / sizeof(Word);
  static constexpr unsigned kWindow = (44 << 10) / sizeof(Entry);
  static_assert(kWindow > 0, "a record must be under 44 KiB");

 public:
  /// More items a thread mean fewer atomics and barriers, for as long as registers last.
  static constexpr int kItemsPerThread = static_cast<int>(
      std::clamp<size_t>(128 / (Problem::kMost * sizeof(RecordOf<Problem>)), 1, 4));

  /// Tile `number` of the items from `first` to `end`. All threads of the block construct it.
  __device__ Tile(const Problem& problem, size_t first, size_t end, size_t number)
      : first_item_(first + (number * blockDim.x + threadIdx.x) * kItemsPerThread) {
    unsigned mine = 0;
#pragma unroll
    for (int k = 0; k < kItemsPerThread; ++k) {
      found_[k] = found_by(problem, first_item_ + k, end);
      mine += found_[k].count();
    }
    __shared__ unsigned warp_totals[kMostTileThreads / kWarp];
    const unsigned running = warp_running_sum(mine);
    if (lane_id() == kWarp - 1) warp_totals[warp_id()] = running;
    __syncthreads();
    place_ = running - mine;
    for (int warp = 0; warp < block_warps(); ++warp) {
      if (warp == warp_id()) place_ += total_;
      total_ += warp_totals[warp];
    }
  }

  [[nodiscard]] __device__ unsigned total() const { return total_; }

  /// Writes the records from position `start()` on. That is called once, by all threads, after a
  /// first window is staged, and only thread 0's answer counts.
  template <class Start>
  __device__ void write(const OutputOf<Problem>& output, Start start) const {
    __shared__ SharedArray<Entry, kWindow> window;
    __shared__ uint64_t shared_start;
    stage(window.data(), 0);
    const uint64_t my_start = start();
    if (threadIdx.x == 0) shared_start = my_start;
    for (unsigned begin = 0; begin < total_; begin += kWindow) {
      if (begin > 0) {
        __syncthreads();
        stage(window.data(), begin);
      }
      __syncthreads();
      const uint64_t position = shared_start + begin;
      if (position >= output.capacity) return;
      const uint64_t count =
          min(uint64_t{min(total_ - begin, kWindow)}, output.capacity - position);
      copy_aligned(reinterpret_cast<Word*>(output.records + position),
                   reinterpret_cast<const Word*>(window.data()), count * kWordsPerEntry);
    }
  }

 private:
  __device__ void stage(Entry* window, unsigned begin) const {
    // Unsigned, so a place before the window is beyond it too.
    unsigned place = place_ - begin;
#pragma unroll
    for (int k = 0; k < kItemsPerThread; ++k) {
#pragma unroll
      for (int slot = 0; slot < Problem::kMost; ++slot) {
        if (slot < found_[k].count() && place + slot < kWindow) {
          window[place + slot] = {first_item_ + k, found_[k][slot]};
        }
      }
      place += found_[k].count();
    }
  }

  /// Each warp's store starts on a cache line, which matters most when it crosses the link.
  __device__ static void copy_aligned(Word* to, const Word* from, int words) {
    const int skew = reinterpret_cast<uintptr_t>(to) % 128 / sizeof(Word);
    for (int i = static_cast<int>(threadIdx.x) - skew; i < words; i += blockDim.x) {
      if (i >= 0) to[i] = from[i];
    }
  }

  size_t first_item_;
  FoundOf<Problem> found_[kItemsPerThread];
  unsigned place_ = 0;
  unsigned total_ = 0;
};

}  // namespace stratbench::compaction
