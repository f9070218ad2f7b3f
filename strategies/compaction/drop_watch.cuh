// Tells the host of an item that found more records than it has room for.
#pragma once

#include <stratbench/compaction/problem.cuh>
#include <stratbench/core/buffer.hpp>

namespace stratbench::compaction {

/// The problem as kernels are given it. Where the compiler can see that `produce` never adds too
/// many, as in a filter, the test costs nothing.
template <class Problem>
struct Watched {
  using Record = RecordOf<Problem>;
  static constexpr int kMost = Problem::kMost;
  static constexpr bool kTagged = kIsTagged<Problem>;

  Problem problem;
  uint64_t* item_plus_one;

  size_t size() const { return problem.size(); }

  __host__ __device__ void produce(size_t item, FoundOf<Problem>& found) const {
    problem.produce(item, found);
    if (found.dropped_some()) *item_plus_one = item + 1;
  }
};

template <class Problem>
class DropWatch {
  static_assert(member::suits_a_kernel<Problem, RecordOf<Problem>>());

 public:
  [[nodiscard]] Watched<Problem> over(const Problem& problem) const {
    return {problem, item_plus_one_.data()};
  }

  /// Call it once the kernels have finished. It tells of all that ran since the last call.
  void throw_if_dropped() const {
    if (item_plus_one_[0] != 0)
      throw TooManyRecords(std::exchange(item_plus_one_[0], 0) - 1, Problem::kMost);
  }

 private:
  PinnedBuffer<uint64_t> item_plus_one_ = PinnedBuffer<uint64_t>::zeroed(1);
};

}  // namespace stratbench::compaction
