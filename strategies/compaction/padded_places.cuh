// The places of a padded array as iterators, for Thrust and CUB to select from.
#pragma once

#include <stratbench/compaction/library_iterators.cuh>
#include <stratbench/compaction/padded.cuh>

namespace stratbench::compaction {

template <class Problem>
struct TaggedAt {
  PaddedView<Problem> padded;

  __host__ __device__ EntryOf<Problem> operator()(size_t place) const {
    return OutputOf<Problem>::entry(place / Problem::kMost, padded.records[place]);
  }
};

template <class Problem>
struct FilledAt {
  PaddedView<Problem> padded;

  __host__ __device__ bool operator()(size_t place) const {
    return place % Problem::kMost < padded.counts[place / Problem::kMost];
  }
};

template <class Problem>
class PaddedPlaces : public PaddedPass<Problem> {
 public:
  PaddedPlaces(const Problem& problem, int block) : PaddedPass<Problem>(problem, block) {
    refuse_if_too_many_for_cub(size());
  }

  [[nodiscard]] size_t size() const { return this->padded.records.size(); }

  [[nodiscard]] auto tagged() const {
    return tabulated_input(TaggedAt<Problem>{this->padded.view()});
  }

  [[nodiscard]] auto filled() const {
    return tabulated_input(FilledAt<Problem>{this->padded.view()});
  }
};

}  // namespace stratbench::compaction
