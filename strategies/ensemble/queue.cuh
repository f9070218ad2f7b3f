// queue: a grid that just fills the GPU stays resident, and each block takes the next problem from
// an atomic counter when it has finished one.
//
// This is block_each with the scheduling done by hand. The GPU's own scheduler already balances
// blocks, so the queue saves only the cost of starting one.
//
// It pays, by a little, when problems are very many and short.
#pragma once

#include <stratbench/ensemble/block_each.cuh>

namespace stratbench::ensemble {

template <class Problem, int Slots>
__global__ __launch_bounds__(reduce_loop::kResidentBlock) void take_from_queue(
    JobView<Problem> job) {
  __shared__ unsigned next;
  for (unsigned index = blockIdx.x; index < job.count; index = next) {
    advance_in_block<Slots>(job, index);
    __syncthreads();  // A slow thread may still be reading the last index, or the last sums.
    if (threadIdx.x == 0) next = gridDim.x + atomicAdd(&job.tally->taken, 1U);
    __syncthreads();
  }
}

template <class Problem>
class Queue : public WholeLoops<Problem, Queue<Problem>> {
  using Base = WholeLoops<Problem, Queue>;
  friend Base;

 public:
  static constexpr Info info{"queue", "A resident grid that takes problems from a queue",
                             needs::nothing, gives_up::nothing, kBlockForEach};
  static constexpr size_t kSharedBytes = BlockEach<Problem>::kSharedBytes + sizeof(SumOf<Problem>);

  explicit Queue(const Job<Problem>& job, int block = info.knob.preset)
      : Base(job, info.knob.checked(block)),
        kernel_(with_slots_for(
            job, block,
            [](auto slots) { return &take_from_queue<Problem, decltype(slots)::value>; })),
        shape_{grid_for(kernel_, job.size() * block, block), block} {}

 private:
  void launch_loops(const JobView<Problem>& job, cudaStream_t stream) const {
    zero_async(&job.tally->taken, 1, stream);
    launch(kernel_, shape_, stream, job);
  }

  void (*kernel_)(JobView<Problem>);
  Shape shape_;
};

}  // namespace stratbench::ensemble
