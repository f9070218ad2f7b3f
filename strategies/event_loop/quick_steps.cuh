// Steps for one warp with no branch between them, for problems with cells.
//
// A lone warp hides no latency, so a step takes as long as its chain of dependent instructions, and
// each branch and each warp-wide reduction lengthens it. Here the upper halves of the keys
// alone pick the winner, and each lane has already worked out whether its own win would end the
// run. A step that ties or ends commits nothing, nor do those after it, and is left to take_steps.
#pragma once

#include <stratbench/event_loop/steps.cuh>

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

}  // namespace stratbench::event_loop
