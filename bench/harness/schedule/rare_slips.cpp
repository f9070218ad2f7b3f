#include <stratbench/bench/harness/errors.hpp>
#include <stratbench/bench/harness/schedule/rare_slips.hpp>

#include <algorithm>
#include <cmath>

namespace stratbench::bench {
namespace {

constexpr double kSecondsToShare = 1.5;
/// A tie reaches to 10%, and noise a little further.
constexpr double kWithinReach = 1.2;
/// No verdict takes a graph that gains less over its own variant.
constexpr double kLeastGain = 1.03;

}  // namespace

std::vector<PointCondition> look_for_rare_slips(const Study& study, const PointPlan& plan,
                                                const Sampler& sampler,
                                                std::vector<TimedCase>& cases,
                                                double deadline_seconds, double budget_seconds) {
  if (!study.users_code) return {};
  std::vector<double> seconds(cases.size(), INFINITY);
  size_t active = 0;
  for (size_t index = 0; index < cases.size(); ++index) {
    const Outcome outcome = cases[index].outcome();
    active += cases[index].is_active() ? 1 : 0;
    if (outcome.samples.empty() || !sampler.is_chosen(index) ||
        plan.cases[index].is_wrong_elsewhere)
      continue;
    seconds[index] = outcome.median_seconds();
  }
  const auto may_be_recommended = [&](size_t index) {
    const auto graph = study.users_code->graphs.find(plan.cases[index].strategy.name);
    for (size_t other = 0; other < cases.size(); ++other) {
      const bool is_its_variant = graph != study.users_code->graphs.end() &&
                                  graph->second == plan.cases[other].strategy.name;
      if (is_its_variant && seconds[other] < kLeastGain * seconds[index]) return false;
      const bool is_ahead = kWithinReach * seconds[other] < seconds[index];
      if (is_ahead && can_replace(plan.cases[other].strategy, plan.cases[index].strategy))
        return false;
    }
    return std::isfinite(seconds[index]);
  };

  std::vector<PointCondition> conditions;
  for (size_t index = 0; index < cases.size(); ++index) {
    TimedCase& each = cases[index];
    if (!each.is_active()) continue;
    const Case& entry = plan.cases[index];
    const bool is_users = study.users_code->strategies.count(entry.strategy.name) != 0;
    const bool is_due = std::isfinite(seconds[index]) && !entry.has_had_enough_checks;
    const bool is_leading = is_users && may_be_recommended(index);
    const double share = kSecondsToShare / static_cast<double>(active);
    const double of_others =
        is_users && is_due ? deadline_seconds : std::min(share, deadline_seconds);
    each.check_many_runs(is_leading ? budget_seconds : std::min(of_others, budget_seconds));
    if (is_leading && each.is_active() && !each.has_had_enough_checks()) {
      conditions.push_back({"few_checks", text(entry.strategy.name, " was checked in fewer than ",
                                               kRunsToCatchARareSlip,
                                               " runs, so a rare slip may have passed; a longer "
                                               "--budget gives the time for more")});
    }
  }
  return conditions;
}

}  // namespace stratbench::bench
