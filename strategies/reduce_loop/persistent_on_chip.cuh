// persistent_on_chip: persistent_grid, with the items in shared memory as well as in registers.
//
// persistent_grid holds ten items in a thread. With more, it reads all of them in every pass. This
// has half the threads, each with twice the registers, and reads again only what finds no room.
//
// It pays when the items are too many for persistent_grid's registers, but most fit on the chip.
#pragma once

#include <stratbench/reduce_loop/on_chip_terms.cuh>
#include <stratbench/reduce_loop/persistent_grid.cuh>

namespace stratbench::reduce_loop {

template <class Problem, int Slots>
__global__ __launch_bounds__(kOnChipThreads,
                             1) void grid_loop_on_chip(Problem problem, size_t size, int room,
                                                       StateOf<Problem> state, uint64_t passes,
                                                       SumOf<Problem>* block_sums,
                                                       StateReply<Problem> reply) {
  const OnChipTerms<Problem, Slots> terms(problem, grid_thread(), grid_threads(), size, room);
  for (uint64_t pass = 0; pass < passes && !problem.done(state); ++pass) {
    state = problem.update(state, cooperative_sum(terms.sum(problem, state), block_sums, pass));
  }
  if (grid_thread() == 0) reply.send(state);
}

template <class Problem>
class PersistentOnChip : Requires<needs::cooperative_launch>,
                         public WholeLoop<Problem, PersistentOnChip<Problem>> {
  using Base = WholeLoop<Problem, PersistentOnChip>;
  friend Base;

 public:
  static constexpr Info info = for_problems_with(
      kNeedsItems, {"persistent_on_chip", "A persistent kernel with items in shared memory too",
                    needs::cooperative_launch, gives_up::idle_core});
  static constexpr size_t kSharedBytes = PersistentGrid<Problem>::kSharedBytes;

  explicit PersistentOnChip(const Problem& problem) : Base(problem) {
    if constexpr (kCanPark<Problem>) {
      const size_t wanted = ceil_div(problem.size(), kOnChipThreads);
      grid_ = static_cast<int>(std::clamp<size_t>(wanted, 1, multiprocessors()));
      const size_t terms_per_thread = ceil_div(wanted, grid_);
      plan_ = plan_on_chip<Problem>(terms_per_thread, kOnChipThreads, true, [](auto slots) {
        return &grid_loop_on_chip<Problem, decltype(slots)::value>;
      });
      this->passes_ = passes_per_launch(terms_per_thread);
      block_sums_ = DeviceBuffer<SumOf<Problem>>(2 * grid_);
    } else {
      throw Unsupported(kNothingToPark);
    }
  }

 private:
  void launch_loop(const StateOf<Problem>& state, uint64_t passes, StateReply<Problem> reply,
                   cudaStream_t stream) const {
    const Problem& problem = this->problem_;
    launch(plan_.kernel, {grid_, kOnChipThreads, plan_.shared_bytes, LaunchKind::cooperative},
           stream, problem, problem.size(), plan_.room, state, passes, block_sums_.data(), reply);
  }

  int grid_ = 0;
  OnChipLaunch<void (*)(Problem, size_t, int, StateOf<Problem>, uint64_t, SumOf<Problem>*,
                        StateReply<Problem>)>
      plan_{};
  DeviceBuffer<SumOf<Problem>> block_sums_;
};

}  // namespace stratbench::reduce_loop
