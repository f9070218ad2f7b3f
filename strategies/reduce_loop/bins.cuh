// A wide sum, of which a term changes only a few places, as in a histogram or in k-means.
//
//   using Sum = Bins<double, 144>;
//   __host__ __device__ void add_term(size_t i, const State&, Sum::Adder add) const;
//
// That takes the place of `term`, and calls add(bin, value) as often as it likes. Such a problem
// has its own GPU strategies, global_atomics and shared_bins. They add in no fixed order, so a
// floating-point sum does not repeat bit for bit.
#pragma once

#include <stratbench/reduce_loop/problem.cuh>

namespace stratbench::reduce_loop {

template <class T, int Count>
struct Bins {
  using Value = T;
  static constexpr int kCount = Count;

  /// Adds into one of `copies` interleaved copies of the bins.
  struct Adder {
    T* first;
    int copies = 1;

    __host__ __device__ void operator()(int bin, T value) const {
#ifdef __CUDA_ARCH__
      // CUDA has its 64-bit integer addition under this one type.
      using Word =
          std::conditional_t<std::is_integral_v<T> && sizeof(T) == 8, unsigned long long, T>;
      atomicAdd(reinterpret_cast<Word*>(first + bin * copies), static_cast<Word>(value));
#else
      first[bin * copies] += value;
#endif
    }
  };

  T values[Count];

  __host__ __device__ const T& operator[](int bin) const { return values[bin]; }

  __host__ __device__ Bins operator+(Bins other) const {
    for (int bin = 0; bin < Count; ++bin) other.values[bin] += values[bin];
    return other;
  }
};

template <class Problem>
inline constexpr bool kAddsIntoBins = kCompiles<member::AddTerm, Problem>;

/// The sum of terms begin to end, on the host.
template <class Problem>
SumOf<Problem> sum_in_order(const Problem& problem, const CoefficientsOf<Problem>& coefficients,
                            size_t begin, size_t end) {
  SumOf<Problem> sum{};
  for (size_t i = begin; i < end; ++i) {
    if constexpr (kAddsIntoBins<Problem>) {
      problem.add_term(item_at(problem, i), coefficients, {sum.values});
    } else {
      sum = sum + term_at(problem, i, coefficients);
    }
  }
  return sum;
}

}  // namespace stratbench::reduce_loop
