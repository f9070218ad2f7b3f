// persistent_grid: one cooperative launch runs the whole loop, with one grid barrier per pass.
//
// Each block stores its sum; after the barrier every block adds up all of them and updates its own
// copy of the state. A leader that decided for the rest would cost a second barrier.
//
// It pays from tens of thousands of terms up: the whole GPU works, and the host is out of the loop.
#pragma once

#include <stratbench/core/buffer.hpp>
#include <stratbench/core/launch.cuh>
#include <stratbench/core/sum.cuh>
#include <stratbench/reduce_loop/resident.cuh>

#include <cooperative_groups.h>

namespace stratbench::reduce_loop {

/// Every thread of a cooperative grid gets the sum over all of them, and sees what they wrote.
/// `block_sums` holds two values for each block, and `turn` counts the calls.
template <class Sum>
__device__ Sum cooperative_sum(Sum value, Sum* block_sums, uint64_t turn) {
  __shared__ SharedArray<Sum, kWarp> scratch[2];
  // There are two sets, because a quick block writes the next pass's sum while a slow one still
  // reads these.
  Sum* const sums = block_sums + turn % 2 * gridDim.x;
  value = block_sum(value, scratch[0].data());
  if (threadIdx.x == 0) sums[blockIdx.x] = value;
  cooperative_groups::this_grid().sync();

  Sum part{};
  for (unsigned i = threadIdx.x; i < gridDim.x; i += blockDim.x) part = part + sums[i];
  return block_sum(part, scratch[1].data());
}

template <class Problem, int Slots>
__global__ __launch_bounds__(kResidentBlock) void grid_loop(Problem problem, size_t size,
                                                            StateOf<Problem> state, uint64_t passes,
                                                            SumOf<Problem>* block_sums,
                                                            StateReply<Problem> reply) {
  const ThreadTerms<Problem, Slots> terms(problem, grid_thread(), grid_threads(), size);
  for (uint64_t pass = 0; pass < passes && !problem.done(state); ++pass) {
    state = problem.update(state, cooperative_sum(terms.sum(problem, state), block_sums, pass));
  }
  if (grid_thread() == 0) reply.send(state);
}

template <class Problem>
class PersistentGrid : Requires<needs::cooperative_launch>,
                       public WholeLoop<Problem, PersistentGrid<Problem>> {
  using Base = WholeLoop<Problem, PersistentGrid>;
  friend Base;

 public:
  static constexpr Info info{
      "persistent_grid", "A persistent kernel with one grid barrier per pass",
      needs::cooperative_launch, gives_up::idle_core, block_knob(512, kResidentBlock)};
  static constexpr size_t kSharedBytes = 2 * kBlockSumBytes<SumOf<Problem>>;

  explicit PersistentGrid(const Problem& problem, int block = info.knob.preset) : Base(problem) {
    // A barrier's cost grows with the blocks, so take one per multiprocessor while registers last.
    const size_t wanted = ceil_div(problem.size(), info.knob.checked(block));
    int grid = static_cast<int>(std::clamp<size_t>(wanted, 1, multiprocessors()));
    kernel_ = with_slots<Problem>(ceil_div(wanted, grid), [](auto slots) {
      return &grid_loop<Problem, decltype(slots)::value>;
    });
    // Streaming from memory needs every thread that fits, to keep enough loads in flight.
    if (kernel_ == &grid_loop<Problem, 0>) grid = grid_for(kernel_, problem.size(), block);
    shape_ = {grid, block, 0, LaunchKind::cooperative};
    this->passes_ = passes_per_launch(ceil_div(wanted, grid));
    block_sums_ = DeviceBuffer<SumOf<Problem>>(2 * grid);
  }

 private:
  void launch_loop(const StateOf<Problem>& state, uint64_t passes, StateReply<Problem> reply,
                   cudaStream_t stream) const {
    const Problem& problem = this->problem_;
    launch(kernel_, shape_, stream, problem, problem.size(), state, passes, block_sums_.data(),
           reply);
  }

  GridLoopKernel<Problem> kernel_;
  Shape shape_;
  DeviceBuffer<SumOf<Problem>> block_sums_;
};

}  // namespace stratbench::reduce_loop
