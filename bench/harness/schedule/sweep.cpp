#include <stratbench/bench/harness/errors.hpp>
#include <stratbench/bench/harness/output/console.hpp>
#include <stratbench/bench/harness/output/result_file.hpp>
#include <stratbench/bench/harness/schedule/odd_sizes.hpp>
#include <stratbench/bench/harness/schedule/sweep.hpp>

#include <algorithm>
#include <iostream>
#include <set>

namespace stratbench::bench {
namespace {

void tell_runner(const Json& event) { std::cout << one_line(event) << '\n' << std::flush; }

/// Verdicts are Python's business, so the runner reads the saved file and says where a crossover
/// needs another point. It answers with one line, a list of these:
/// {"like": LABEL, "axis": NAME, "value": TEXT, "far_behind": [STRATEGY, ...]}.
std::optional<std::vector<PointPlan>> ask_for_points(const Study& study,
                                                     const std::vector<PointPlan>& planned) {
  tell_runner({{"waiting", true}});
  std::string line;
  if (!std::getline(std::cin, line) || line == "[]") return std::nullopt;
  std::vector<PointPlan> plans;
  for (const Json& wanted : Json::parse(line)) {
    for (const PointPlan& plan : planned) {
      if (plan.point.label != wanted.at("like")) continue;
      try {
        plans.push_back(moved_along(study, plan, wanted.at("axis"), wanted.at("value")));
        const std::set<std::string> far_behind = wanted.at("far_behind");
        for (Case& each : plans.back().cases) {
          each.is_far_behind = far_behind.count(each.strategy.name) != 0;
        }
      } catch (const BadInput&) {  // NOLINT(bugprone-empty-catch): the gap then stays as it is.
      }
    }
  }
  return plans;
}

/// A report leads with the default point, so that is the last that a short budget should lose.
std::vector<PointPlan> default_point_first(const Study& study, std::vector<PointPlan> plans) {
  const auto found = std::find_if(plans.begin(), plans.end(), [&](const PointPlan& plan) {
    return std::all_of(study.axes.begin(), study.axes.end(),
                       [&](const Axis& axis) { return plan.point.is(axis.name, axis.preset); });
  });
  if (found != plans.end()) std::rotate(plans.begin(), found, found + 1);
  return plans;
}

class SweepRun {
 public:
  SweepRun(const Harness& harness, const std::vector<PointPlan>& planned,
           const Stopwatch& since_start)
      : harness_(harness),
        options_(harness.options),
        since_start_(since_start),
        file_(harness, planned) {
    file_.save();
  }

  void measure(const std::vector<PointPlan>& plans) {
    size_t points_left = std::count_if(
        plans.begin(), plans.end(), [&](const PointPlan& plan) { return !file_.has(plan.point); });
    for (const PointPlan& plan : plans) {
      if (!file_.has(plan.point) && !measure_point(plan, points_left--)) {
        out_of_budget_ = true;
        return;
      }
      if (options_.events && !plan.point.measured) {
        tell_runner({{"finished", plan.point.label}, {"cases", plan.cases.size()}});
      }
    }
  }

  [[nodiscard]] bool out_of_budget() const { return out_of_budget_; }

  int finish() {
    file_.mark_end(out_of_budget_);
    file_.save();
    if (options_.json_on_stdout) std::cout << file_.contents();
    if (out_of_budget_ && !options_.events) {
      std::cerr << "The budget ran out, so points are missing; --resume goes on with them.\n";
    }
    return file_.any_failed() ? 1 : 0;
  }

 private:
  /// Half of an even share goes to sampling, which leaves the rest for inputs and checks.
  [[nodiscard]] TimeAllowed time_for_one_of(size_t points) const {
    if (!options_.budget_seconds) return {};
    const double left = *options_.budget_seconds - since_start_.seconds();
    return {left / static_cast<double>(2 * points), left};
  }

  [[nodiscard]] PointPlan with_what_is_known(PointPlan plan) const {
    for (Case& each : plan.cases) {
      each.is_wrong_elsewhere = wrong_.count(each.strategy.name) != 0;
      each.has_had_enough_checks = checked_enough_.count({each.strategy.name, each.setting}) != 0;
    }
    return plan;
  }

  void remember(const PointPlan& plan, const PointResult& result) {
    for (size_t index = 0; index < plan.cases.size(); ++index) {
      const Case& each = plan.cases[index];
      const Outcome& outcome = result.outcomes[index];
      if (outcome.no_time && outcome.no_time->reason == Reason::wrong_answer)
        wrong_.insert(each.strategy.name);
      if (outcome.has_had_enough_checks) checked_enough_.emplace(each.strategy.name, each.setting);
    }
  }

  /// Returns false if the budget does not reach to the end of the point.
  bool measure_point(const PointPlan& plan, size_t points_left) {
    if (time_for_one_of(points_left).total_seconds <= 0) return false;
    const bool timed_on_gpu = harness_.machine.gpu && options_.action != Options::Action::check;
    // A comparison starts many processes, and takes only their times.
    if (timed_on_gpu && !plan.point.is_timed_again) file_.set_ceilings(probe_ceilings());
    PointResult result;
    try {
      result = run_point(harness_, with_what_is_known(plan), time_for_one_of(points_left));
    } catch (const BadInput&) {
      // Nobody typed an added point, so a workload that refuses it must not end the run.
      if (plan.narrows.empty() && !plan.point.measured) throw;
      harness_.watchdog.rest();
      return true;
    }
    if (result.out_of_time) return false;
    remember(plan, result);
    if (plan.point.measured) keep_only_news(harness_.study, plan.point, result);
    file_.add(plan, result);
    file_.save();
    if (!options_.events) {
      print_point(result, options_, options_.json_on_stdout ? std::cerr : std::cout);
    }
    return true;
  }

  const Harness& harness_;
  const Options& options_;
  const Stopwatch& since_start_;
  ResultFile file_;
  std::set<std::string> wrong_;
  std::set<std::pair<std::string, int>> checked_enough_;
  bool out_of_budget_ = false;
};

}  // namespace

int run_sweep(const Harness& harness, const std::vector<PointPlan>& planned,
              const Stopwatch& since_start) {
  SweepRun sweep(harness, planned, since_start);
  // The odd sizes come first, so that a run which is cut short claims nothing that they would
  // refute.
  std::vector<PointPlan> plans = plan_odd_sizes(harness.study, harness.options, planned);
  const bool has_budget = harness.options.budget_seconds.has_value();
  for (const PointPlan& plan : has_budget ? default_point_first(harness.study, planned) : planned)
    plans.push_back(plan);
  sweep.measure(plans);
  while (harness.options.takes_more_points && !sweep.out_of_budget()) {
    const std::optional<std::vector<PointPlan>> added = ask_for_points(harness.study, planned);
    if (!added) break;
    sweep.measure(*added);
  }
  return sweep.finish();
}

}  // namespace stratbench::bench
