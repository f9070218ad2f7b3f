// batched_shared: batched, with the table copied to shared memory once per batch.
//
// A whole batch of steps repays the copy, but L1 would have held the same table.
//
// It pays a little at best, when the table fits and other traffic would push it out of L1.
#pragma once

#include <stratbench/event_loop/batched.cuh>

namespace stratbench::event_loop {

template <class Problem>
struct BatchedShared : Batched<Problem, Stage::cells_and_table> {
  static constexpr Info info =
      for_problems_with("a read-only table",
                        {"batched_shared", "A loop in the kernel, with the table in shared memory",
                         needs::nothing, gives_up::nothing, kBatchKnob});
  using Batched<Problem, Stage::cells_and_table>::Batched;
};

}  // namespace stratbench::event_loop
