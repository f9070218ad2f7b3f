// global_atomics, the baseline for a sum of bins: every term adds straight into global memory. The
// host fetches the bins and decides.
//
// Additions to one address wait for each other at the L2 cache, so the fewer the bins, the worse.
//
// It pays when there are too many bins for shared memory, or few terms for each bin.
#pragma once

#include <stratbench/core/buffer.hpp>
#include <stratbench/core/launch.cuh>
#include <stratbench/core/stream.hpp>
#include <stratbench/reduce_loop/bins.cuh>

namespace stratbench::reduce_loop {

/// The host's part of the loop, for the strategies whose kernel adds into bins in global memory.
template <class Problem>
class BinnedLoop {
  static_assert(kSuitsAKernel<Problem>);

 public:
  void rebind(const Problem& problem) { member::replace(problem_, problem); }

 protected:
  explicit BinnedLoop(const Problem& problem) : problem_(problem) {}

  template <class Kernel, class... More>
  StateOf<Problem> run_with(Kernel kernel, const Shape& shape, cudaStream_t stream, More... more) {
    return loop_on_host(problem_, [&](const auto& coefficients) {
      zero_async(total_.data(), 1, stream);
      launch(kernel, shape, stream, problem_, coefficients, problem_.size(), total_.data(),
             more...);
      copy_async(host_total_.data(), total_.data(), 1, stream);
      wait(stream);
      return host_total_[0];
    });
  }

 private:
  Problem problem_;
  DeviceBuffer<SumOf<Problem>> total_{1};
  PinnedBuffer<SumOf<Problem>> host_total_{1};
};

// A state may be large. With __grid_constant__, no thread makes a copy of it to take its address.
template <class Problem>
__global__ void add_to_global_bins(Problem problem,
                                   const __grid_constant__ CoefficientsOf<Problem> coefficients,
                                   size_t size, SumOf<Problem>* total) {
  for (size_t i = grid_thread(); i < size; i += grid_threads()) {
    problem.add_term(item_at(problem, i), coefficients, {total->values});
  }
}

template <class Problem>
class GlobalAtomics : public BinnedLoop<Problem> {
 public:
  static constexpr Info info{"global_atomics", "Atomics on bins in global memory", needs::nothing,
                             gives_up::nothing, block_knob()};

  explicit GlobalAtomics(const Problem& problem, int block = info.knob.preset)
      : BinnedLoop<Problem>(problem),
        shape_{grid_for(add_to_global_bins<Problem>, problem.size(), info.knob.checked(block)),
               block} {}

  StateOf<Problem> run(cudaStream_t stream) {
    return this->run_with(add_to_global_bins<Problem>, shape_, stream);
  }

 private:
  Shape shape_;
};

}  // namespace stratbench::reduce_loop
