// quick_steps: one warp takes 16 steps at a time, with no branch between them.
//
// A lone warp hides no latency, so a step takes as long as its chain of dependent instructions, and
// each branch and each warp-wide reduction lengthens it. Here the upper halves of the keys
// alone pick the winner, and each lane has already worked out whether its own win would end the
// run. A step that ties or ends commits nothing, nor do those after it, and is left to take_steps.
// Batches reach the host as in double_buffered.
//
// It pays for problems with cells and up to 32 terms, most of all when combined with drawn_ahead.
#pragma once

#include <stratbench/event_loop/double_buffered.cuh>

namespace stratbench::event_loop {

inline constexpr int kQuickGroup = 16;

/// Takes some or all of `steps` steps, and returns how many. `draw(step)` is this lane's.
template <class Problem, class Draw>
__device__ int take_quick_steps(const Problem& problem, bool has_term, int steps,
                                StateOf<Problem>& state, CellOf<Problem>* cells,
                                Log<RecordOf<Problem>> log, const ItemOf<Problem>& item,
                                Draw draw) {
  int taken = 0;
#if __CUDA_ARCH__ >= 800
  if constexpr (kHasCells<Problem>) {
    const unsigned my_bit = 1U << lane_id();
    bool smooth = true;
    for (int first = 0; smooth && first + kQuickGroup <= steps; first += kQuickGroup) {
      // Each lane keeps the state after one step, and the group's records are made together.
      StateOf<Problem> kept = state;
#pragma unroll
      for (int step = first; step < first + kQuickGroup; ++step) {
        const Highest own = term_of(problem, item, state, draw(step), cells);
        const auto change = problem.change(item, cells);
        __syncwarp();
        const int high = has_term ? __double2hiint(own.key) : INT_MIN;
        const int top_high = __reduce_max_sync(kAllLanes, high);
        // With &&, the compiler would branch round the arithmetic.
        const bool may_win = smooth & !problem.done(problem.update(state, own));
        compute_by_now(change);

        const unsigned at_top = __ballot_sync(kAllLanes, high == top_high);
        const bool wins = may_win && at_top == my_bit;
        if (wins) problem.apply(change, cells);
        __syncwarp();

        const int top_low =
            __reduce_or_sync(kAllLanes, high == top_high ? __double2loint(own.key) : 0);
        smooth = __any_sync(kAllLanes, wins);
        const Highest top{__hiloint2double(top_high, top_low), 31 - __clz(at_top)};
        const StateOf<Problem> after = problem.update(state, top);
        compute_by_now(after);
        state = smooth ? after : state;
        taken += smooth;
        if (my_bit == 1U << (step - first)) kept = after;
      }
      if (first + lane_id() < taken) log[first + lane_id()] = problem.record(kept);
    }
  }
#endif
  return taken;
}

template <class Problem>
__global__ __launch_bounds__(kWarp, 1) void step_quickly(Runs<Problem> runs, int steps,
                                                         BatchView<Problem> batch) {
  const Problem& problem = runs.problem;
  Progress<Problem> progress = runs.progress[blockIdx.x];
  CellOf<Problem>* const cells = SharedPieces().take<CellOf<Problem>>(cell_count(problem));
  runs.copy_cells(cells, runs.my_cells());

  const int my_term = min(lane_id(), runs.size - 1);
  const ItemOf<Problem> mine = item_of(problem, my_term);
  const auto draw = [&](int step) {
    return draw_of(problem, progress.run, progress.events + step, my_term);
  };
  const uint64_t end = progress.events + runs.steps_left(progress, steps);
  while (progress.events < end && !progress.over) {
    progress.events +=
        take_quick_steps(problem, lane_id() < runs.size, static_cast<int>(end - progress.events),
                         progress.state, cells, batch.next(progress), mine, draw);
    // One careful step gets past a tie, or finds the end of the run.
    take_steps<true>(
        problem, runs.size, Crew<true>{kWarp}, progress.events < end, progress, cells,
        batch.next(progress), [&](int) { return mine; }, [&](int step, int) { return draw(step); });
  }
  runs.copy_cells(runs.my_cells(), cells);
  runs.save(progress, batch.progress);
}

template <class Problem>
void refuse_unless_steps_can_be_quick(const Problem& problem) {
  if (!kHasCells<Problem>) throw Unsupported("the problem has no cells (cells and initial)");
  if (problem.size() == 0) throw Unsupported("the problem has no terms");
  if (problem.size() > kWarp) {
    throw TooLarge("one warp takes the steps, so a step must have 1 to 32 terms", problem.size(),
                   kWarp);
  }
}

template <class Problem>
class QuickKernel : Requires<needs::warp_reduce> {
 public:
  explicit QuickKernel(const Problem& problem)
      : shared_bytes_(SharedPieces::bytes<CellOf<Problem>>(cell_count(problem))) {
    refuse_unless_steps_can_be_quick(problem);
    reserve_shared_memory(step_quickly<Problem>, shared_bytes_);
  }

  void enqueue(const RunStorage<Problem>& runs, int steps, const BatchView<Problem>& batch,
               cudaStream_t stream) const {
    launch(step_quickly<Problem>, {static_cast<int>(runs.progress.size()), kWarp, shared_bytes_},
           stream, runs.view(), steps, batch);
  }

 private:
  size_t shared_bytes_;
};

template <class Problem>
struct QuickSteps : DoubleBuffered<Problem, QuickKernel<Problem>> {
  static constexpr Info info =
      for_problems_with("cells that only the winning term changes",
                        {"quick_steps", "One warp that takes 16 steps without a branch",
                         needs::warp_reduce, gives_up::nothing, kBatchKnob});
  using DoubleBuffered<Problem, QuickKernel<Problem>>::DoubleBuffered;
};

}  // namespace stratbench::event_loop
