// Joins the workloads of one width of table row to their strategies.
#pragma once

#include <stratbench/bench/event_loop/many_runs.cuh>
#include <stratbench/bench/event_loop/pattern.cuh>
#include <stratbench/bench/event_loop/workload.cuh>
#include <stratbench/event_loop/cpu_direct.cuh>
#include <stratbench/event_loop/direct_warp.cuh>
#include <stratbench/event_loop/side_by_side_direct.cuh>
#include <stratbench/event_loop/side_by_side_drawn.cuh>

namespace stratbench::gillespie {

template <class Problem>
void add_rows(bench::Study& study, const char* rows) {
  using namespace event_loop;
  const auto with_many_runs = [rows](bool wanted) {
    return [=](const bench::Point& point) {
      return point.is("rows", rows) &&
             wanted == (!point.solving && point.count("trajectories") != 0);
    };
  };
  bench::race<Workload<Problem>>(study,
                                 StrategyList<CpuSingle<Problem>, CpuDirect<Problem>>{} +
                                     StrategiesOnGpu<Problem>{} +
                                     StrategyList<DirectWarp<Problem>>{},
                                 with_many_runs(false));
  bench::race<ManyRunsWorkload<Problem>>(
      study,
      StrategyList<CpuDirectOnAllCores<Problem>, SideBySide<Problem>, SideBySideDrawn<Problem>,
                   SideBySideDirect<Problem>>{},
      with_many_runs(true));
}

}  // namespace stratbench::gillespie
