// Measures the planned points within the budget, and then any that the runner asks for.
#pragma once

#include <stratbench/bench/harness/clock/stopwatch.hpp>
#include <stratbench/bench/harness/schedule/measure.hpp>

#include <vector>

namespace stratbench::bench {

/// Returns the exit status. The budget counts from `since_start`.
int run_sweep(const Harness& harness, const std::vector<PointPlan>& planned,
              const Stopwatch& since_start);

}  // namespace stratbench::bench
