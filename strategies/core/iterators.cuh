// Iterators that let Thrust and CUB call a function where they would read or write an array.
#pragma once

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cstddef>
#include <iterator>

namespace stratbench {

/// An input iterator over `read(0)`, `read(1)`, ...
template <class Read>
auto tabulated_input(const Read& read) {
  return thrust::make_transform_iterator(thrust::counting_iterator<size_t>(0), read);
}

/// An output iterator that calls `output.put(position, value)`. It is Thrust's
/// `tabulate_output_iterator`, which CUDA 12.4 lacks.
template <class Receiver>
struct TabulatingOutput {
  using iterator_category = std::random_access_iterator_tag;
  using value_type = typename Receiver::Entry;
  using difference_type = std::ptrdiff_t;
  using pointer = void;
  using reference = TabulatingOutput;

  Receiver output;
  difference_type position = 0;

  __host__ __device__ TabulatingOutput operator+(difference_type distance) const {
    return {output, position + distance};
  }
  __host__ __device__ difference_type operator-(const TabulatingOutput& other) const {
    return position - other.position;
  }
  __host__ __device__ TabulatingOutput& operator+=(difference_type distance) {
    position += distance;
    return *this;
  }
  __host__ __device__ TabulatingOutput& operator++() { return *this += 1; }
  __host__ __device__ TabulatingOutput operator[](difference_type index) const {
    return *this + index;
  }
  __host__ __device__ TabulatingOutput operator*() const { return *this; }
  __host__ __device__ void operator=(const value_type& value) const { output.put(position, value); }
};

}  // namespace stratbench
