// side_by_side_direct: many runs at once by the Direct Method, with 1 to 32 lanes for each.
//
// side_by_side takes a logarithm for every term in every step, and once the GPU is full, that
// arithmetic is the limit. This takes one. Many lanes make a step short, and few make it cheap.
// One lane is the usual design, with a thread for each run.
//
// It pays from about a thousand runs. Give each fewer lanes as the runs get more.
#pragma once

#include <stratbench/event_loop/direct_steps.cuh>
#include <stratbench/event_loop/side_by_side.cuh>

namespace stratbench::event_loop {

template <class Problem>
struct SideBySideDirect : SideBySide<Problem, DirectKernel<Problem>> {
  static constexpr Info info =
      for_problems_with(kNeedsRates, {"side_by_side_direct",
                                      "Some lanes for each run, by the Direct Method",
                                      needs::nothing,
                                      gives_up::exact_sequence,
                                      {"lanes", kWarp, 1, kWarp}});

  explicit SideBySideDirect(const ManyRuns<Problem>& runs, int lanes = info.knob.preset)
      : SideBySide<Problem, DirectKernel<Problem>>(
            runs, DirectKernel<Problem>(runs.job.problem, lanes), kWarp) {}
};

}  // namespace stratbench::event_loop
