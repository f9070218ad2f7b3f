// A block's items, solved and lined up for writing.
//
// Each thread solves a few neighbouring items, and parks their records in padded shared memory. A
// scan over the block then lists the filled places in order. The block walks that list together, so
// records leave as whole cache lines whatever the density, and no thread holds many in registers.
#pragma once

#include <stratbench/compaction/delivery.cuh>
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

/// Without `Keep`, it only counts, and uses no dynamic shared memory.
template <class Problem, bool Keep = true>
class Tile {
  using Entry = TaggedOf<Problem>;
  /// An entry in 8-byte words. The first is the tag, which a record's place implies.
  static constexpr unsigned kWords = sizeof(Entry) / sizeof(uint64_t);
  static constexpr unsigned kWordsAtOnce = alignof(Entry) % 16 == 0 ? 2 : 1;

 public:
  /// More items a thread mean fewer atomics and barriers, for as long as shared memory lasts.
  static constexpr int kItemsPerThread =
      std::clamp<int>(16 / (Problem::kMost * (kWords - 1)), 1, 4);

  /// The launch that gives each tile of `items` a block of this kernel.
  template <class Kernel>
  static Shape shape(Kernel kernel, size_t items, int block) {
    const size_t parked =
        kSlots * (kWords - 1) * pitch(kTileKnob.checked(block)) * sizeof(uint64_t);
    const size_t bytes = parked + kSlots * block * sizeof(Place);
    reserve_shared_memory(kernel, bytes);
    return {blocks_for(items, block * kItemsPerThread), block, bytes};
  }

  /// Tile `number` of the items from `first` to `end`. All threads of the block construct it.
  __device__ Tile(const Problem& problem, size_t first, size_t end, size_t number)
      : first_item_(first + number * blockDim.x * kItemsPerThread) {
    unsigned mine = 0;
#pragma unroll
    for (int k = 0; k < kItemsPerThread; ++k) {
      const auto found = found_by(problem, first_item_ + threadIdx.x * kItemsPerThread + k, end);
      mine += counts_[k] = found.count();
      if (Keep && found.count() > 0) park(found, k);
    }
    __shared__ unsigned warp_totals[kMostTileThreads / kWarp];
    const unsigned running = warp_running_sum(mine);
    if (lane_id() == kWarp - 1) warp_totals[warp_id()] = running;
    __syncthreads();
    const unsigned theirs = lane_id() < block_warps() ? warp_totals[lane_id()] : 0;
    const unsigned warps_running = warp_running_sum(theirs);
    total_ = __shfl_sync(kAllLanes, warps_running, kWarp - 1);
    rank_ = __shfl_sync(kAllLanes, warps_running - theirs, warp_id()) + running - mine;
  }

  [[nodiscard]] __device__ unsigned total() const { return total_; }

  /// Writes the records from position `start()` on. That is called once, by all threads, as late
  /// as possible, and only thread 0's answer counts.
  template <class Start>
  __device__ void write(const OutputOf<Problem>& output, Start start) const {
    list_places();
    __shared__ uint64_t position;
    if (const uint64_t answer = start(); threadIdx.x == 0) position = answer;
    __syncthreads();
    if (position >= output.capacity) return;

    struct alignas(kWordsAtOnce * sizeof(uint64_t)) Store {
      uint64_t words[kWordsAtOnce];
    };
    constexpr unsigned kStoresPerEntry = kWords / kWordsAtOnce;
    Store* const to = reinterpret_cast<Store*>(output.records + position);
    const int stores = min(uint64_t{total_}, output.capacity - position) * kStoresPerEntry;
    // Each warp's store starts on a cache line, which matters most when it crosses the link.
    int i = static_cast<int>(threadIdx.x - reinterpret_cast<uintptr_t>(to) % 128 / sizeof(Store));
    if (i < 0) i += blockDim.x;
    for (; i < stores; i += blockDim.x) {
      const Place place = places()[i / kStoresPerEntry];
      const unsigned thread = place % kMostTileThreads;
      const unsigned slot = place / kMostTileThreads;
      Store store;
      for (unsigned part = 0; part < kWordsAtOnce; ++part) {
        const unsigned word = i % kStoresPerEntry * kWordsAtOnce + part;
        store.words[part] = word > 0
                                ? parked(slot, word, thread)
                                : first_item_ + thread * kItemsPerThread + slot / Problem::kMost;
      }
      to[i] = store;
    }
  }

 private:
  static constexpr size_t kSlots = kItemsPerThread * Problem::kMost;
  using Place = std::conditional_t<(kSlots * kMostTileThreads <= 65536), uint16_t, uint32_t>;

  /// Rows are padded so that one thread's slots lie in different banks.
  __host__ __device__ static unsigned pitch(unsigned block) { return block + 3; }

  __device__ static uint64_t& parked(unsigned slot, unsigned word, unsigned thread) {
    extern __shared__ uint64_t tile_words[];
    return tile_words[(slot * (kWords - 1) + word - 1) * pitch(blockDim.x) + thread];
  }

  __device__ static Place* places() { return reinterpret_cast<Place*>(&parked(kSlots, 1, 0)); }

  __device__ static void park(const FoundOf<Problem>& found, int k) {
#pragma unroll
    for (int slot = 0; slot < Problem::kMost; ++slot) {
      uint64_t words[kWords] = {};
      memcpy(reinterpret_cast<char*>(words) + offsetof(Entry, record), &found[slot],
             sizeof found[slot]);
      for (unsigned word = 1; word < kWords; ++word) {
        parked(k * Problem::kMost + slot, word, threadIdx.x) = words[word];
      }
    }
  }

  __device__ void list_places() const {
    Place* next = places() + rank_;
#pragma unroll
    for (int k = 0; k < kItemsPerThread; ++k) {
#pragma unroll
      for (int slot = 0; slot < Problem::kMost; ++slot) {
        if (slot < counts_[k])
          next[slot] = (k * Problem::kMost + slot) * kMostTileThreads + threadIdx.x;
      }
      next += counts_[k];
    }
  }

  size_t first_item_;
  int counts_[kItemsPerThread];
  unsigned rank_;  ///< Of this thread's first record, within the tile.
  unsigned total_;
};

}  // namespace stratbench::compaction
