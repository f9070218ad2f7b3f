// block_each_on_chip: block_each, with a problem's items in shared memory as well as in registers.
//
// block_each holds ten items in a thread. With more, it reads all of them in every pass. Here a
// thread holds several times as many, so a larger problem is read only once. A smaller one needs
// fewer threads, which then spend less of a pass on the sum and on what they all work out alike.
//
// It pays for a hundred or more problems of a thousand to ten thousand terms.
#pragma once

#include <stratbench/ensemble/device_job.cuh>
#include <stratbench/reduce_loop/on_chip_terms.cuh>

namespace stratbench::ensemble {

template <class Problem, int Slots>
__global__ __launch_bounds__(reduce_loop::kOnChipThreads,
                             1) void loop_on_chip_in_each_block(JobView<Problem> job, int room) {
  // There are two sets, because a quick warp writes the next pass's sum while a slow one still
  // reads these.
  __shared__ SharedArray<SumOf<Problem>, reduce_loop::kOnChipThreads / kWarp> warp_sums[2];
  job.advance(blockIdx.x, threadIdx.x == 0,
              [&](const Problem& problem, size_t size, StateOf<Problem> state) {
                const reduce_loop::OnChipTerms<Problem, Slots> terms(problem, threadIdx.x,
                                                                     blockDim.x, size, room);
                for (uint64_t pass = 0; pass < job.passes && !problem.done(state); ++pass) {
                  const SumOf<Problem> mine = terms.sum(problem, state);
                  state = problem.update(state, blockDim.x == kWarp
                                                    ? warp_sum(mine)
                                                    : block_sum(mine, warp_sums[pass % 2].data()));
                }
                return state;
              });
}

template <class Problem>
class BlockEachOnChip : public WholeLoops<Problem, BlockEachOnChip<Problem>> {
  using Base = WholeLoops<Problem, BlockEachOnChip>;
  friend Base;

 public:
  static constexpr Info info = for_problems_with(
      reduce_loop::kNeedsItems,
      {"block_each_on_chip", "A block for each problem, with items in shared memory too",
       needs::nothing, gives_up::nothing, block_knob(256, reduce_loop::kOnChipThreads)});
  static constexpr size_t kSharedBytes =
      2 * reduce_loop::kOnChipThreads / kWarp * sizeof(SumOf<Problem>);

  explicit BlockEachOnChip(const Job<Problem>& job, int block = info.knob.preset)
      : Base(job, info.knob.checked(block)), block_(block) {
    if constexpr (reduce_loop::kCanPark<Problem>) {
      plan_ = reduce_loop::plan_on_chip<Problem>(
          ceil_div(largest_size(job), block), block, can_fill_slots(job),
          [](auto slots) { return &loop_on_chip_in_each_block<Problem, decltype(slots)::value>; });
    } else {
      throw Unsupported(reduce_loop::kNothingToPark);
    }
  }

 private:
  void launch_loops(const JobView<Problem>& job, cudaStream_t stream) const {
    launch(plan_.kernel, {static_cast<int>(job.count), block_, plan_.shared_bytes}, stream, job,
           plan_.room);
  }

  int block_;
  reduce_loop::OnChipLaunch<void (*)(JobView<Problem>, int)> plan_{};
};

}  // namespace stratbench::ensemble
