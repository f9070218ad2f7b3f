// Shares out the time for checking many runs of users' code, since a data race may show only
// seldom.
#pragma once

#include <stratbench/bench/harness/clock/timed_case.hpp>

#include <vector>

namespace stratbench::bench {

/// Every case gets a share of a second or two, and a strategy of the user's that has not had enough
/// checks at any size gets up to the deadline. One that may be recommended here gets all that it
/// needs, unless the budget ends first. Returns a condition for each to which that has happened.
std::vector<PointCondition> look_for_rare_slips(const Study& study, const PointPlan& plan,
                                                const Sampler& sampler,
                                                std::vector<TimedCase>& cases,
                                                double deadline_seconds, double budget_seconds);

}  // namespace stratbench::bench
