// The sizes at which users' code is checked and not timed.
//
// A verdict claims the sizes between those that were measured, and people measure round ones. A
// kernel that leaves out its tail is right at all of those.
#pragma once

#include <stratbench/bench/harness/schedule/measure.hpp>

#include <vector>

namespace stratbench::bench {

/// The smallest planned points, moved to an odd size just above the least, and to a small one if
/// that is large, since a lost term hides in the rounding of a long sum.
std::vector<PointPlan> plan_odd_sizes(const Study& study, const Options& options,
                                      const std::vector<PointPlan>& planned);

/// Leaves in `result` only the cases that a verdict must heed. Usually there are none.
void keep_only_news(const Study& study, const Point& odd_size, PointResult& result);

}  // namespace stratbench::bench
