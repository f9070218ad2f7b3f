// padded, the baseline: every item has room for the most records, and a count. All of it is copied.
//
// No thread needs another, and a record's place tells its item. But the reader has to skip the
// gaps, and the link carries them.
//
// It pays when the records stay on the device, or nearly every place is filled.
#pragma once

#include <stratbench/compaction/delivery.cuh>

namespace stratbench::compaction {

/// Item i has `counts[i]` records, from `records[i * kMost]` on.
template <class Problem>
struct PaddedView {
  using ItemCount = std::conditional_t<(Problem::kMost < 256), uint8_t, uint32_t>;

  RecordOf<Problem>* records;
  ItemCount* counts;
};

template <class Problem, class Given = Problem>
__global__ void solve_padded(Given problem, size_t size, PaddedView<Problem> padded) {
  // An item's places are written whole, in wide stores: parts of a sector would have to be merged.
  constexpr size_t kBytes = Problem::kMost * sizeof(RecordOf<Problem>);
  struct alignas(kBytes % 16 == 0 ? 16 : alignof(RecordOf<Problem>)) Places {
    RecordOf<Problem> records[Problem::kMost];
  };
  const size_t item = grid_thread();
  if (item >= size) return;
  const auto found = found_by(problem, item, size);
  padded.counts[item] = found.count();
  if (found.count() == 0) return;
  Places places;
#pragma unroll
  for (int slot = 0; slot < Problem::kMost; ++slot) places.records[slot] = found[slot];
  reinterpret_cast<Places*>(padded.records)[item] = places;
}

template <class Problem, Memory Kind>
struct PaddedStorage {
  PaddedStorage() = default;
  explicit PaddedStorage(size_t items) : records(items * Problem::kMost), counts(items) {}

  [[nodiscard]] PaddedView<Problem> view() const { return {records.data(), counts.data()}; }

  Buffer<RecordOf<Problem>, Kind> records;
  Buffer<typename PaddedView<Problem>::ItemCount, Kind> counts;
};

template <class Problem>
class PaddedPass : public DropWatch<Problem> {
 public:
  PaddedPass(const Problem& problem, int block)
      : padded(problem.size()),
        problem_(problem),
        shape_{blocks_for(problem.size(), block), block} {}

  void enqueue(cudaStream_t stream) const {
    launch(solve_padded<Problem, Watched<Problem>>, shape_, stream, this->over(problem_),
           problem_.size(), padded.view());
  }

  void rebind(const Problem& problem) { member::replace(problem_, problem); }

  PaddedStorage<Problem, Memory::device> padded;

 private:
  Problem problem_;
  Shape shape_;
};

template <class Problem>
class Padded {
 public:
  static constexpr Info info{"padded", "A padded array, with a count for each item", needs::nothing,
                             gives_up::dense_output | gives_up::own_buffer, block_knob()};

  explicit Padded(const Job<Problem>& job, int block = info.knob.preset)
      : target_(job.target), pass_(job.problem, info.knob.checked(block)) {
    if (target_ == Target::host) on_host_ = decltype(on_host_)(job.problem.size());
  }

  /// Unlike the other strategies, it leaves the job's output alone and returns its own.
  PaddedView<Problem> run(cudaStream_t stream) {
    enqueue(stream);
    wait(stream);
    throw_if_dropped();
    return output();
  }

  PaddedView<Problem> enqueue(cudaStream_t stream) {
    pass_.enqueue(stream);
    if (target_ == Target::host) {
      const PaddedView<Problem> from = pass_.padded.view();
      copy_async(on_host_.records.data(), from.records, on_host_.records.size(), stream);
      copy_async(on_host_.counts.data(), from.counts, on_host_.counts.size(), stream);
    }
    return output();
  }

  void rebind(const Job<Problem>& job) { pass_.rebind(job.problem); }
  void throw_if_dropped() const { pass_.throw_if_dropped(); }

  [[nodiscard]] PaddedView<Problem> output() const {
    return target_ == Target::host ? on_host_.view() : pass_.padded.view();
  }

 private:
  Target target_;
  PaddedPass<Problem> pass_;
  PaddedStorage<Problem, Memory::pinned> on_host_;
};

}  // namespace stratbench::compaction
