// block_partials: each block of the map kernel adds up its own terms, and a second kernel of one
// block adds up those partial sums. The total is copied to pinned memory and the host decides.
//
// The terms never reach memory, but a pass still pays two launches, a copy and a wait.
//
// It pays on large inputs, where it reads each byte once and the launches no longer matter.
#pragma once

#include <stratbench/core/buffer.hpp>
#include <stratbench/core/launch.cuh>
#include <stratbench/core/stream.hpp>
#include <stratbench/core/sum.cuh>
#include <stratbench/reduce_loop/problem.cuh>

namespace stratbench::reduce_loop {

template <class Problem>
__global__ void map_to_partials(Problem problem, CoefficientsOf<Problem> coefficients, size_t size,
                                SumOf<Problem>* partials) {
  __shared__ SharedArray<SumOf<Problem>, kWarp> scratch;
  const auto mine = strided_sum(problem, coefficients, grid_thread(), grid_threads(), size);
  const auto sum = block_sum(mine, scratch.data());
  if (threadIdx.x == 0) partials[blockIdx.x] = sum;
}

template <class Sum>
__global__ void add_partials(const Sum* partials, unsigned count, Sum* total) {
  __shared__ SharedArray<Sum, kWarp> scratch;
  Sum sum{};
  for (unsigned i = threadIdx.x; i < count; i += blockDim.x) sum = sum + partials[i];
  sum = block_sum(sum, scratch.data());
  if (threadIdx.x == 0) *total = sum;
}

template <class Problem>
class BlockPartials {
  static_assert(kSuitsAKernel<Problem>);
  using Sum = SumOf<Problem>;

 public:
  static constexpr Info info{"block_partials", "Partial sums per block, then a small second kernel",
                             needs::nothing, gives_up::nothing, block_knob()};
  static constexpr size_t kSharedBytes = kBlockSumBytes<SumOf<Problem>>;

  explicit BlockPartials(const Problem& problem, int block = info.knob.preset)
      : problem_(problem),
        map_{grid_for(map_to_partials<Problem>, problem.size(), info.knob.checked(block)), block},
        partials_(map_.grid) {}

  StateOf<Problem> run(cudaStream_t stream) {
    return loop_on_host(problem_, [&](const auto& coefficients) {
      launch(map_to_partials<Problem>, map_, stream, problem_, coefficients, problem_.size(),
             partials_.data());
      launch(add_partials<Sum>, {1, map_.block}, stream, partials_.data(), map_.grid,
             total_.data());
      copy_async(host_total_.data(), total_.data(), 1, stream);
      wait(stream);
      return host_total_[0];
    });
  }

  void rebind(const Problem& problem) { member::replace(problem_, problem); }

 private:
  Problem problem_;
  Shape map_;
  DeviceBuffer<Sum> partials_;
  DeviceBuffer<Sum> total_{1};
  PinnedBuffer<Sum> host_total_{1};
};

}  // namespace stratbench::reduce_loop
