// direct_warp: double_buffered, where one warp takes the steps by the Direct Method.
//
// A step needs two random numbers, not one for each term. But it works out every rate again, where
// cpu_direct follows a graph to the few that have changed.
//
// It pays for a model of up to some hundreds of terms, when one run must stay on the GPU.
#pragma once

#include <stratbench/event_loop/direct_steps.cuh>
#include <stratbench/event_loop/double_buffered.cuh>

namespace stratbench::event_loop {

template <class Problem>
struct DirectWarp : DoubleBuffered<Problem, DirectKernel<Problem>> {
  static constexpr Info info =
      for_problems_with(kNeedsRates, {"direct_warp", "The Direct Method in one warp",
                                      needs::nothing, gives_up::exact_sequence, kBatchKnob});
  using DoubleBuffered<Problem, DirectKernel<Problem>>::DoubleBuffered;
};

}  // namespace stratbench::event_loop
