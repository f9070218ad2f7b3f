// Shares out the time for checking many runs of users' code, since a data race may show only
// seldom.
#pragma once

#include <stratbench/bench/harness/clock/timed_case.hpp>

#include <vector>

namespace stratbench::bench {

/// Every case gets a share of a second or two. A strategy of the user's that may be recommended
/// here, or that has not had enough checks at any size, gets up to `most_seconds`. Returns a
/// condition for each that may be recommended and has still not had enough.
std::vector<PointCondition> look_for_rare_slips(const Study& study, const PointPlan& plan,
                                                const Sampler& sampler,
                                                std::vector<TimedCase>& cases, double most_seconds);

}  // namespace stratbench::bench
