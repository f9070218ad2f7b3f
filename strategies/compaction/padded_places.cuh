// The places of a padded array as iterators, for Thrust and CUB to select from.
#pragma once

#include <stratbench/compaction/padded.cuh>

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <cub/version.cuh>

namespace stratbench::compaction {

template <class Problem>
struct TaggedAt {
  PaddedView<Problem> padded;

  __host__ __device__ TaggedOf<Problem> operator()(size_t place) const {
    return {place / Problem::kMost, padded.records[place]};
  }
};

template <class Problem>
struct FilledAt {
  PaddedView<Problem> padded;

  __host__ __device__ bool operator()(size_t place) const {
    return place % Problem::kMost < padded.counts[place / Problem::kMost];
  }
};

/// An output iterator that drops what does not fit. The libraries know no capacity, and room for
/// every place would cost as much memory again as the padding.
template <class Record>
struct BoundedOutput {
  using iterator_category = std::random_access_iterator_tag;
  using value_type = Tagged<Record>;
  using difference_type = std::ptrdiff_t;
  using pointer = void;
  using reference = BoundedOutput;

  Output<Record> output;
  difference_type position = 0;

  __host__ __device__ BoundedOutput operator+(difference_type distance) const {
    return {output, position + distance};
  }
  __host__ __device__ BoundedOutput& operator+=(difference_type distance) {
    position += distance;
    return *this;
  }
  __host__ __device__ BoundedOutput& operator++() { return *this += 1; }
  __host__ __device__ BoundedOutput operator[](difference_type index) const {
    return *this + index;
  }
  __host__ __device__ BoundedOutput operator*() const { return *this; }
  __host__ __device__ void operator=(const value_type& tagged) const {
    output.put(position, tagged.item, tagged.record);
  }
};

template <class Problem>
class PaddedPlaces : public PaddedPass<Problem> {
 public:
  PaddedPlaces(const Problem& problem, int block) : PaddedPass<Problem>(problem, block) {
    if (CUB_VERSION < 200800 && size() > INT32_MAX) {
      throw Unsupported("this toolkit's Thrust and CUB select from at most 2^31 places");
    }
  }

  [[nodiscard]] size_t size() const { return this->padded.records.size(); }

  [[nodiscard]] auto tagged() const {
    return thrust::make_transform_iterator(first(), TaggedAt<Problem>{this->padded.view()});
  }

  [[nodiscard]] auto filled() const {
    return thrust::make_transform_iterator(first(), FilledAt<Problem>{this->padded.view()});
  }

 private:
  static auto first() { return thrust::counting_iterator<size_t>(0); }
};

}  // namespace stratbench::compaction
