// mapped_sync_shared: mapped_sync, with the table copied to shared memory at each launch.
//
// Shared memory does not outlive a launch, and one step reads each row once. So this cannot pay:
// it is here because it is often advised.
#pragma once

#include <stratbench/event_loop/mapped_sync.cuh>

namespace stratbench::event_loop {

template <class Problem>
struct MappedSyncShared : MappedSync<Problem, Stage::table> {
  static constexpr Info info = for_problems_with(
      "a read-only table",
      {"mapped_sync_shared", "A launch and a wait per event, with a shared table"});
  using MappedSync<Problem, Stage::table>::MappedSync;
};

}  // namespace stratbench::event_loop
