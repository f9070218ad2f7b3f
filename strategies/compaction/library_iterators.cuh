// What Thrust and CUB need in order to read a problem and to write a job's output.
#pragma once

#include <stratbench/compaction/problem.cuh>
#include <stratbench/core/iterators.cuh>

#include <cub/version.cuh>

namespace stratbench::compaction {

inline void refuse_if_too_many_for_cub(size_t count) {
  if (CUB_VERSION < 200800 && count > INT32_MAX) {
    throw Unsupported("this toolkit's Thrust and CUB take at most 2^31 elements");
  }
}

/// Drops what does not fit, since the libraries know no capacity.
template <class Record, bool WithTags = true>
using BoundedOutput = TabulatingOutput<Output<Record, WithTags>>;

template <class Problem>
using BoundedOutputOf = TabulatingOutput<OutputOf<Problem>>;

/// Returns `select(iterator)`. Where every value of a filter would fit, that is a plain pointer.
template <class Problem, class Select>
auto with_filter_output(const Problem& problem, const OutputOf<Problem>& output, Select select) {
  if (output.capacity >= problem.size()) return select(output.records);
  return select(BoundedOutputOf<Problem>{output});
}

/// A filter's test as a function object.
template <class Problem>
struct Keeps {
  Problem problem;

  __host__ __device__ bool operator()(const RecordOf<Problem>& value) const {
    return problem.keeps(value);
  }
};

}  // namespace stratbench::compaction
