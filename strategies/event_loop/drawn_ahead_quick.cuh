// drawn_ahead_quick: drawn_ahead, whose stepping warp takes quick_steps.
//
// Each technique removes a different part of a step's chain of dependent instructions: one the
// drawing, and the other the branches and two of the three reductions.
//
// It pays for problems with cells and up to 32 terms, when one run must stay on the GPU.
#pragma once

#include <stratbench/event_loop/drawn_ahead.cuh>

namespace stratbench::event_loop {

template <class Problem>
struct DrawnAheadQuick : DoubleBuffered<Problem, DrawingKernel<Problem, true>> {
  static constexpr Info info = for_problems_with(
      "draws that do not depend on the state, and cells that only the winning term changes",
      {"drawn_ahead_quick", "Drawing ahead, together with branch-free steps", needs::warp_reduce,
       gives_up::nothing, kBatchKnob});
  using DoubleBuffered<Problem, DrawingKernel<Problem, true>>::DoubleBuffered;
};

}  // namespace stratbench::event_loop
