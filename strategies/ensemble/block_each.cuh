// block_each: one launch, in which a block runs each problem's whole loop as reduce_loop's
// single_block does.
//
// A problem's items are read once and stay in registers. When a block ends, the GPU starts the
// next, so loops of different lengths need no balancing.
//
// It pays for a hundred or more problems of hundreds to thousands of terms.
#pragma once

#include <stratbench/ensemble/device_job.cuh>
#include <stratbench/reduce_loop/single_block.cuh>

namespace stratbench::ensemble {

inline constexpr Knob kBlockForEach = block_knob(128, reduce_loop::kResidentBlock);

template <int Slots, class Problem>
__device__ void advance_in_block(const JobView<Problem>& job, size_t index) {
  job.advance(index, threadIdx.x == 0,
              [&](const Problem& problem, size_t size, StateOf<Problem> state) {
                return reduce_loop::loop_in_block<Slots>(problem, size, state, job.passes);
              });
}

template <class Problem, int Slots>
__global__ __launch_bounds__(reduce_loop::kResidentBlock) void loop_in_each_block(
    JobView<Problem> job, unsigned first) {
  advance_in_block<Slots>(job, first + blockIdx.x);
}

template <class Problem>
auto kernel_for_each_block(const Job<Problem>& job, int block) {
  return with_slots_for(
      job, block, [](auto slots) { return &loop_in_each_block<Problem, decltype(slots)::value>; });
}

template <class Problem>
class BlockEach : public WholeLoops<Problem, BlockEach<Problem>> {
  using Base = WholeLoops<Problem, BlockEach>;
  friend Base;

 public:
  static constexpr Info info{"block_each", "A block for each problem's whole loop", needs::nothing,
                             gives_up::nothing, kBlockForEach};
  static constexpr size_t kSharedBytes = reduce_loop::SingleBlock<Problem>::kSharedBytes;

  explicit BlockEach(const Job<Problem>& job, int block = info.knob.preset)
      : Base(job, info.knob.checked(block)),
        block_(block),
        kernel_(kernel_for_each_block(job, block)) {}

 private:
  void launch_loops(const JobView<Problem>& job, cudaStream_t stream) const {
    launch(kernel_, {static_cast<int>(job.count), block_}, stream, job, 0U);
  }

  int block_;
  void (*kernel_)(JobView<Problem>, unsigned);
};

}  // namespace stratbench::ensemble
