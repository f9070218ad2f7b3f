// The two commands that run a single case and time nothing.
#pragma once

#include <stratbench/bench/harness/schedule/measure.hpp>

namespace stratbench::bench {

/// Prints the case's answer as CSV, and returns the exit status.
int solve_case(const Harness& harness, const PointPlan& plan);

/// Runs the case once, with its parts in NVTX ranges, and returns the exit status.
int profile_case(const Harness& harness, const PointPlan& plan);

}  // namespace stratbench::bench
