// resident_ordered: a filter in order, by resident blocks that never wait for memory or for each
// other.
//
// In single_pass_ordered a block loads its tile, and then idles until it knows where the tile goes.
// Here the copy engine brings a block's tiles into a ring of stages, ahead of its work. The warps
// compact a tile where it lies, and leave it there for three rounds. By then every block has long
// posted that round's count, and one spare warp adds them up while the others work.
//
// It pays for filters of millions of small values, where memory is the limit.
#pragma once

#include <stratbench/compaction/delivery.cuh>
#include <stratbench/compaction/register_tile.cuh>
#include <stratbench/compaction/tile_counts.cuh>
#include <stratbench/core/ptx.cuh>

namespace stratbench::compaction {

inline constexpr int kRingStages = 6;
inline constexpr int kRoundsLate = 3;
inline constexpr int kMostWorkers = 512;

template <class Record>
inline constexpr int kValuesPerLane = std::min<int>(64 / sizeof(Record), 16);

/// A warp keeps some of the first `count` of its values at `from`, and lines them up at `to`, which
/// may be the same place. Returns how many.
template <class Problem>
__device__ unsigned keep_in_warp(const Problem& problem, const RecordOf<Problem>* from, int count,
                                 RecordOf<Problem>* to) {
  constexpr int kEach = kValuesPerLane<RecordOf<Problem>>;
  RecordOf<Problem> values[kEach] = {};
#pragma unroll
  for (int k = 0; k < kEach; ++k) {
    if (k * kWarp + lane_id() < count) values[k] = from[k * kWarp + lane_id()];
  }
  __syncwarp();
  unsigned kept = 0;
#pragma unroll
  for (int k = 0; k < kEach; ++k) {
    const bool keeps = k * kWarp + lane_id() < count && problem.keeps(values[k]);
    const unsigned lanes = __ballot_sync(kAllLanes, keeps);
    if (keeps) to[kept + __popc(lanes & ((1U << lane_id()) - 1))] = values[k];
    kept += __popc(lanes);
  }
  return kept;
}

/// The block's last warp is the spare one. Tiles from `copied_tiles` on are read by plain loads.
template <class Problem>
__global__ __launch_bounds__(kMostWorkers + kWarp) void filter_through_ring(
    Problem problem, const RecordOf<Problem>* values, size_t size, unsigned copied_tiles,
    TileCounts counts, OutputOf<Problem> output, Count* count) {
#if __CUDA_ARCH__ >= 900
  using Record = RecordOf<Problem>;
  constexpr int kWarpValues = kWarp * kValuesPerLane<Record>;
  // The ring follows this, and copies are quickest to the start of a line.
  struct alignas(128) Notes {
    unsigned kept[kRingStages][kWarp];
    uint64_t position[kRingStages];
    ByteBarrier filled[kRingStages];
  };
  __shared__ Notes notes;
  const int workers = block_warps() - 1;
  const int tile_values = workers * kWarpValues;
  const int rounds = static_cast<int>(ceil_div(counts.tiles - blockIdx.x, gridDim.x));
  const auto tile_of = [](int round) { return round * gridDim.x + blockIdx.x; };
  const auto stage_of = [&](int round) {
    return dynamic_shared<Record>() + round % kRingStages * tile_values;
  };
  const auto kept_by_first = [&](int warps, int round) {
    return __reduce_add_sync(kAllLanes,
                             lane_id() < warps ? notes.kept[round % kRingStages][lane_id()] : 0);
  };
  const auto fetch = [&](int round) {
    if (tile_of(round) >= copied_tiles) return;
    ByteBarrier& filled = notes.filled[round % kRingStages];
    filled.expect(tile_values * sizeof(Record));
    filled.copy_in(stage_of(round), values + size_t{tile_of(round)} * tile_values,
                   tile_values * sizeof(Record));
  };

  const bool is_spare = warp_id() == workers;
  const bool leads = is_spare && lane_id() == 0;
  for (int round = 0; leads && round < kRingStages; ++round) {
    notes.filled[round].initialise();
    fetch(round);
  }
  const unsigned tag = counts.tag_of_launch();
  __syncthreads();

  uint64_t in_earlier_rounds = 0;
  for (int round = 0, late = -kRoundsLate; late < rounds; ++round, ++late) {
    if (!is_spare && round < rounds) {
      Record* const mine = stage_of(round) + warp_id() * kWarpValues;
      unsigned kept = 0;
      if (tile_of(round) < copied_tiles) {
        notes.filled[round % kRingStages].wait(round / kRingStages);
        kept = keep_in_warp(problem, mine, kWarpValues, mine);
      } else {
        const size_t first =
            min(size, (size_t{tile_of(round)} * workers + warp_id()) * kWarpValues);
        kept = keep_in_warp(problem, values + first, min(size - first, size_t{kWarpValues}), mine);
      }
      if (lane_id() == 0) notes.kept[round % kRingStages][warp_id()] = kept;
    } else if (is_spare && late >= 0) {
      const TileCounts::OfRound sums = counts.sum_round(late, tag);
      if (leads) notes.position[late % kRingStages] = in_earlier_rounds + sums.before_block;
      in_earlier_rounds += sums.all;
    }
    __syncthreads();

    if (is_spare) {
      const unsigned kept = round < rounds ? kept_by_first(workers, round) : 0;
      if (leads && round < rounds) counts.post(tile_of(round), tag, kept);
      // The stage that was written out before the barrier is free.
      if (leads && late >= 1) fetch(late - 1 + kRingStages);
    } else if (late >= 0) {
      store_in_lines(output, notes.position[late % kRingStages] + kept_by_first(warp_id(), late),
                     stage_of(late) + warp_id() * kWarpValues,
                     notes.kept[late % kRingStages][warp_id()]);
      ByteBarrier::release_to_copies();
    }
  }

  // The first block has seen every post, so no block has yet to read the number of the launch.
  if (leads && blockIdx.x == 0) {
    *count = in_earlier_rounds;
    ++*counts.launches;
  }
#endif
}

template <class Problem>
using PlainArray =
    decltype(static_cast<const RecordOf<Problem>*>(std::declval<const Problem&>().values()));

template <class Problem>
class ResidentOrdered : Requires<needs::cooperative_launch | needs::bulk_copy>,
                        public Delivering<Problem> {
  using Delivering<Problem>::delivery_;
  using Record = RecordOf<Problem>;
  static constexpr bool kApplies =
      kIsFilter<Problem> && kCompiles<PlainArray, Problem> && kValuesPerLane<Record> > 0;

 public:
  static constexpr Info info = for_problems_with(
      "an array of which some values are kept",
      {"resident_ordered", "Resident blocks that filter in order through a ring of bulk copies",
       needs::cooperative_launch | needs::bulk_copy, gives_up::nothing,
       block_knob(kMostWorkers, kMostWorkers)});

  /// `block` is the most threads that compact. A GPU with little shared memory takes fewer.
  explicit ResidentOrdered(const Job<Problem>& job, int block = info.knob.preset)
      : Delivering<Problem>(job) {
    if constexpr (kApplies) {
      constexpr size_t kWarpBytes = kWarp * kValuesPerLane<Record> * sizeof(Record);
      kernel_ = filter_through_ring<Problem>;
      const size_t workers =
          std::min<size_t>(info.knob.checked(block) / kWarp,
                           shared_memory_room(kernel_) / (kRingStages * kWarpBytes));
      tile_values_ = workers * kWarp * kValuesPerLane<Record>;
      shape_ = {blocks_for(job.problem.size(), tile_values_), static_cast<int>(workers + 1) * kWarp,
                kRingStages * workers * kWarpBytes, LaunchKind::cooperative};
      posts_ = DeviceBuffer<unsigned>::zeroed(shape_.grid);
      reserve_shared_memory(kernel_, shape_.shared_bytes);
      shape_.grid =
          std::min(shape_.grid, resident_blocks(kernel_, shape_.block, shape_.shared_bytes));
    } else {
      throw Unsupported(kIsFilter<Problem> ? "it takes a plain array of values of up to 64 bytes"
                                           : "the problem is no filter (values and keeps)");
    }
  }

  uint64_t run(cudaStream_t stream) {
    filter(count_.data(), stream);
    wait(stream);
    return delivery_.finish(count_[0], stream);
  }

  const Count* enqueue(cudaStream_t stream) {
    filter(delivery_.count_on_device(), stream);
    return delivery_.count_on_device();
  }

 private:
  void filter([[maybe_unused]] Count* count, [[maybe_unused]] cudaStream_t stream) const {
    if constexpr (kApplies) {
      const Problem& problem = delivery_.job.problem;
      // The copy engine takes only whole words of 16 bytes.
      const bool is_aligned = reinterpret_cast<uintptr_t>(problem.values()) % 16 == 0;
      const auto copied_tiles =
          static_cast<unsigned>(is_aligned ? problem.size() / tile_values_ : 0);
      const TileCounts counts{posts_.data(), launches_.data(),
                              static_cast<unsigned>(posts_.size())};
      launch(kernel_, shape_, stream, problem, problem.values(), problem.size(), copied_tiles,
             counts, delivery_.on_device(), count);
    }
  }

  void (*kernel_)(Problem, const Record*, size_t, unsigned, TileCounts, OutputOf<Problem>,
                  Count*) = nullptr;
  Shape shape_;
  size_t tile_values_ = 0;
  DeviceBuffer<unsigned> posts_;
  DeviceBuffer<unsigned> launches_ = DeviceBuffer<unsigned>::zeroed(1);
  PinnedBuffer<Count> count_{1};
};

}  // namespace stratbench::compaction
