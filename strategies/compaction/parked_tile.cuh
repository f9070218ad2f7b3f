// A tile for records of any size and number.
//
// Each thread solves a few neighbouring items, and parks their records in padded shared memory. A
// scan over the block then lists the filled places in order. The block walks that list together, so
// records leave as whole cache lines whatever the density, and no thread holds many in registers.
#pragma once

#include <stratbench/compaction/block_scan.cuh>
#include <stratbench/compaction/delivery.cuh>

#include <type_traits>

namespace stratbench::compaction {

template <class Problem, bool Keep>
class ParkedTile {
  using Entry = EntryOf<Problem>;
  /// An entry moves as words, of 8 bytes if its alignment allows.
  using Word = std::conditional_t<(alignof(Entry) >= 8), uint64_t,
                                  std::conditional_t<alignof(Entry) == 4, uint32_t, uint8_t>>;
  static constexpr unsigned kWords = sizeof(Entry) / sizeof(Word);
  static constexpr unsigned kWordsAtOnce = alignof(Entry) % 16 == 0 ? 2 : 1;
  /// A tag is not parked, since a record's place implies it.
  static constexpr unsigned kTagWords = kIsTagged<Problem> ? 1 : 0;
  static constexpr unsigned kParkedWords = kWords - kTagWords;

 public:
  /// More items per thread mean fewer atomics and barriers, for as long as shared memory lasts.
  static constexpr int kItemsPerThread =
      std::clamp<int>(128 / (Problem::kMost * kParkedWords * sizeof(Word)), 1, 4);

  template <class Kernel>
  static Shape shape(Kernel kernel, size_t items, int block) {
    const size_t bytes = parked_bytes(kTileKnob.checked(block)) + kSlots * block * sizeof(Place);
    reserve_shared_memory(kernel, bytes);
    return {blocks_for(items, block * kItemsPerThread), block, bytes};
  }

  __device__ ParkedTile(const Problem& problem, size_t first, size_t end, size_t number)
      : first_item_(first + number * blockDim.x * kItemsPerThread) {
    unsigned mine = 0;
#pragma unroll
    for (int k = 0; k < kItemsPerThread; ++k) {
      const auto found = found_by(problem, first_item_ + threadIdx.x * kItemsPerThread + k, end);
      mine += counts_[k] = found.count();
      if (Keep && found.count() > 0) park(found, k);
    }
    const unsigned running = warp_running_sum(mine);
    const WarpsScanned warps = scan_warps(running);
    total_ = warps.total;
    rank_ = warps.before + running - mine;
  }

  [[nodiscard]] __device__ unsigned total() const { return total_; }

  template <class Start>
  __device__ void write(const OutputOf<Problem>& output, Start start) const {
    list_places();
    const uint64_t position = from_first_thread(start());
    if (position >= output.capacity) return;

    struct alignas(kWordsAtOnce * sizeof(Word)) Store {
      Word words[kWordsAtOnce];
    };
    constexpr unsigned kStoresPerEntry = kWords / kWordsAtOnce;
    Store* const to = reinterpret_cast<Store*>(output.records + position);
    const int stores = min(uint64_t{total_}, output.capacity - position) * kStoresPerEntry;
    // Each warp's store starts on a cache line, which matters most when it crosses the link.
    int i = static_cast<int>(threadIdx.x - reinterpret_cast<uintptr_t>(to) % 128 / sizeof(Store));
    while (i < 0) i += blockDim.x;
    for (; i < stores; i += blockDim.x) {
      const Place place = places()[i / kStoresPerEntry];
      const unsigned thread = place % kMostTileThreads;
      const unsigned slot = place / kMostTileThreads;
      Store store;
      for (unsigned part = 0; part < kWordsAtOnce; ++part) {
        const unsigned word = i % kStoresPerEntry * kWordsAtOnce + part;
        store.words[part] = kIsTagged<Problem> && word == 0
                                ? first_item_ + thread * kItemsPerThread + slot / Problem::kMost
                                : parked(slot, word - kTagWords, thread);
      }
      to[i] = store;
    }
  }

 private:
  static constexpr size_t kSlots = kItemsPerThread * Problem::kMost;
  using Place = std::conditional_t<(kSlots * kMostTileThreads <= 65536), uint16_t, uint32_t>;

  /// Rows are padded so that one thread's slots lie in different banks.
  __host__ __device__ static unsigned pitch(unsigned block) { return block + 3; }

  __host__ __device__ static size_t parked_bytes(unsigned block) {
    return ceil_div(kSlots * kParkedWords * pitch(block) * sizeof(Word), 8) * 8;
  }

  __device__ static Word& parked(unsigned slot, unsigned word, unsigned thread) {
    return dynamic_shared<Word>()[(slot * kParkedWords + word) * pitch(blockDim.x) + thread];
  }

  __device__ static Place* places() {
    return reinterpret_cast<Place*>(reinterpret_cast<char*>(&parked(0, 0, 0)) +
                                    parked_bytes(blockDim.x));
  }

  __device__ static void park(const FoundOf<Problem>& found, int k) {
    constexpr size_t kOffset = kIsTagged<Problem> ? offsetof(TaggedOf<Problem>, record) : 0;
#pragma unroll
    for (int slot = 0; slot < Problem::kMost; ++slot) {
      Word words[kWords] = {};
      memcpy(reinterpret_cast<char*>(words) + kOffset, &found[slot], sizeof found[slot]);
      for (unsigned word = 0; word < kParkedWords; ++word) {
        parked(k * Problem::kMost + slot, word, threadIdx.x) = words[kTagWords + word];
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
  unsigned rank_;  ///< The place of this thread's first record, within the tile.
  unsigned total_;
};

}  // namespace stratbench::compaction
