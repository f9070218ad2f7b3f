#include <stratbench/bench/harness/command/numbers.hpp>
#include <stratbench/bench/harness/errors.hpp>
#include <stratbench/bench/harness/schedule/odd_sizes.hpp>

#include <algorithm>
#include <cmath>
#include <set>

namespace stratbench::bench {
namespace {

/// A few whole blocks and a part of one, for any size of block.
constexpr double kSmallSize = 1030;

double odd_prime_above(double number) {
  const auto is_prime = [](uint64_t odd) {
    for (uint64_t divisor = 3; divisor * divisor <= odd; divisor += 2) {
      if (odd % divisor == 0) return false;
    }
    return true;
  };
  uint64_t odd = std::max<uint64_t>((static_cast<uint64_t>(number) + 1) | 1U, 3);
  while (!is_prime(odd)) odd += 2;
  return static_cast<double>(odd);
}

/// An axis along which a verdict may claim sizes that were not measured.
struct OpenAxis {
  std::string name;
  double least_planned;
  double least;
  double within_range;
  double small;
};

std::set<double> values_of(const Axis& axis, const std::vector<PointPlan>& plans) {
  std::set<double> values;
  for (const PointPlan& plan : plans) values.insert(plan.point.number(axis.name));
  return values;
}

/// The default sweep counts too, so that a run at one size reaches the same verdict.
std::vector<OpenAxis> open_axes(const Study& study, const std::vector<PointPlan>& planned) {
  const std::vector<PointPlan> by_default = plan_points(study, {});
  std::vector<OpenAxis> axes;
  for (const Axis& axis : study.axes) {
    if (axis.kind != Axis::Kind::count || !axis.choices.empty()) continue;
    std::set<double> values = values_of(axis, planned);
    const double least_planned = *values.begin();
    values.merge(values_of(axis, by_default));
    const auto odd_above = [&](double size) {
      return axis.multiple * odd_prime_above(size / axis.multiple);
    };
    const double least = *values.begin();
    const double within_range = odd_above(least);
    if (within_range > *values.rbegin()) continue;
    const double small = odd_above(std::max(kSmallSize, axis.least));
    axes.push_back(
        {axis.name, least_planned, least, within_range, 2 * small < least ? small : within_range});
  }
  return axes;
}

}  // namespace

std::vector<PointPlan> plan_odd_sizes(const Study& study, const Options& options,
                                      const std::vector<PointPlan>& planned) {
  // A study's input fixes its sizes, and so does one who asks for a check of given points.
  const bool has_fixed_sizes = !options.input.empty() && !study.input;
  const bool has_own_points = options.action == Options::Action::check && !options.sets.empty();
  if (!study.users_code || has_fixed_sizes || has_own_points || !options.cases.empty()) return {};
  const std::vector<OpenAxis> axes = open_axes(study, planned);
  const auto moved = [&](PointPlan plan, double OpenAxis::* size) {
    for (const OpenAxis& axis : axes)
      plan = moved_along(study, plan, axis.name, plain_digits(axis.*size));
    plan.narrows.clear();
    return plan;
  };
  std::set<std::string> labels;
  for (const PointPlan& plan : planned) labels.insert(plan.point.label);

  std::vector<PointPlan> plans;
  for (const PointPlan& plan : planned) {
    const auto is_least = [&](const OpenAxis& axis) {
      return plan.point.number(axis.name) == axis.least_planned;
    };
    if (axes.empty() || !std::all_of(axes.begin(), axes.end(), is_least)) continue;
    for (const auto size : {&OpenAxis::within_range, &OpenAxis::small}) {
      try {
        PointPlan odd = moved(plan, size);
        odd.point.measured = std::make_shared<Point>(moved(plan, &OpenAxis::least).point);
        odd.point.is_within_range = size == &OpenAxis::within_range;
        if (labels.insert(odd.point.label).second) plans.push_back(odd);
      } catch (const BadInput&) {  // NOLINT(bugprone-empty-catch): the study's limits forbid it.
      }
    }
  }
  return plans;
}

void keep_only_news(const Study& study, const Point& odd_size, PointResult& result) {
  std::vector<Outcome> news;
  for (Outcome& outcome : result.outcomes) {
    std::optional<NoTime>& no_time = outcome.no_time;
    if (outcome.counters.count("disagrees") != 0) {
      no_time = {Reason::disagrees, "it disagrees with the first variant"};
    } else if (no_time && no_time->is_failure() && study.users_code) {
      no_time->cause += text(
          ". This size is only checked, since a verdict claims the sizes between those that are "
          "measured. ",
          study.users_code->how_to_limit_sizes);
    } else if (!no_time || no_time->reason != Reason::not_applicable || !odd_size.is_within_range) {
      continue;
    }
    news.push_back(outcome);
  }
  result.outcomes = std::move(news);
  const auto is_of_timing = [](const PointCondition& condition) {
    return condition.kind != "disagreement";
  };
  auto& conditions = result.conditions;
  conditions.erase(std::remove_if(conditions.begin(), conditions.end(), is_of_timing),
                   conditions.end());
}

}  // namespace stratbench::bench
