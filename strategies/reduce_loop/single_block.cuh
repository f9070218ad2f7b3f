// single_block: one block runs the whole loop, with one __syncthreads per pass.
//
// Every thread adds up the warps' sums and updates its own copy of the state, so nothing is
// broadcast. No barrier is cheaper, but one multiprocessor does all the arithmetic.
//
// It pays up to a few thousand terms.
#pragma once

#include <stratbench/core/launch.cuh>
#include <stratbench/core/sum.cuh>
#include <stratbench/reduce_loop/resident.cuh>

namespace stratbench::reduce_loop {

/// The block does up to `passes` passes, and every thread returns the state after them.
template <int Slots, class Problem>
__device__ StateOf<Problem> loop_in_block(const Problem& problem, size_t size,
                                          StateOf<Problem> state, uint64_t passes) {
  // There are two sets, because a quick warp writes the next pass's sum while a slow one still
  // reads these.
  __shared__ SharedArray<SumOf<Problem>, kWarp> warp_sums[2];
  const ThreadTerms<Problem, Slots> terms(problem, threadIdx.x, blockDim.x, size);
  for (uint64_t pass = 0; pass < passes && !problem.done(state); ++pass) {
    state = problem.update(state, block_sum(terms.sum(problem, state), warp_sums[pass % 2].data()));
  }
  return state;
}

template <class Problem, int Slots>
__global__ __launch_bounds__(kResidentBlock) void block_loop(Problem problem, size_t size,
                                                             StateOf<Problem> state,
                                                             uint64_t passes,
                                                             StateReply<Problem> reply) {
  state = loop_in_block<Slots>(problem, size, state, passes);
  if (threadIdx.x == 0) reply.send(state);
}

template <class Problem>
class SingleBlock : public WholeLoop<Problem, SingleBlock<Problem>> {
  using Base = WholeLoop<Problem, SingleBlock>;
  friend Base;

 public:
  static constexpr Info info{"single_block", "One block for the whole loop", needs::nothing,
                             gives_up::idle_core, block_knob(512, kResidentBlock)};
  static constexpr size_t kSharedBytes = 2 * kBlockSumBytes<SumOf<Problem>>;

  explicit SingleBlock(const Problem& problem, int block = info.knob.preset)
      : Base(problem), block_(info.knob.checked(block)) {
    const size_t terms_per_thread = ceil_div(problem.size(), block);
    this->passes_ = passes_per_launch(terms_per_thread);
    kernel_ = with_slots<Problem>(
        terms_per_thread, [](auto slots) { return &block_loop<Problem, decltype(slots)::value>; });
  }

 private:
  void launch_loop(const StateOf<Problem>& state, uint64_t passes, StateReply<Problem> reply,
                   cudaStream_t stream) const {
    const Problem& problem = this->problem_;
    launch(kernel_, {1, block_}, stream, problem, problem.size(), state, passes, reply);
  }

  int block_;
  LoopKernel<Problem> kernel_;
};

}  // namespace stratbench::reduce_loop
