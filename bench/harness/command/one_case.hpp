// The commands that run a case by itself and time nothing.
#pragma once

#include <stratbench/bench/harness/schedule/measure.hpp>

namespace stratbench::bench {

/// Prints the case's answer as CSV, and returns the exit status.
int solve_case(const Harness& harness, const PointPlan& plan);

/// Runs the case once, with its parts in NVTX ranges, and returns the exit status.
int profile_case(const Harness& harness, const PointPlan& plan);

/// Prints a line for each case: "ran", its name, and the nanoseconds of the monotonic clock between
/// which it ran, once it was warm. Returns the exit status.
int explain_cases(const Harness& harness, const std::vector<PointPlan>& plans);

}  // namespace stratbench::bench
