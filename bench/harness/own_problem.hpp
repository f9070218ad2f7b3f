// What racing a user's problem needs, whichever the pattern.
#pragma once

#include <stratbench/bench/check/pattern_job.hpp>
#include <stratbench/bench/harness/command/numbers.hpp>
#include <stratbench/bench/harness/errors.hpp>
#include <stratbench/bench/harness/mirrored.hpp>
#include <stratbench/bench/harness/race.cuh>

#include <algorithm>
#include <cstdio>
#include <memory>
#include <type_traits>
#include <vector>

namespace stratbench::bench {

/// For decltype. nvcc would spell out std::invoke_result_t in a kernel's name, and fail if `Make`
/// is a lambda.
template <class Make, class... More>
auto made_by(Make make, More... more)
    -> decltype(make(std::declval<const Point&>(), std::declval<Arrays&>(), more...));

/// In place of a list of your own strategies: builds these and no others, which is quicker.
template <class... Strategies>
struct Only {};

template <class... Ours, class... Yours>
StrategyList<Ours..., Yours...> strategies_to_race(Study& /*study*/, StrategyList<Ours...> /*ours*/,
                                                   StrategyList<Yours...> /*yours*/) {
  return {};
}

/// Takes the settings that none of these strategies accepts out of the study's tuning.
inline void keep_tuning_for(Study& study, const std::vector<Info>& strategies) {
  std::string kept;
  for (const std::string& assignment : split(study.tuning, ' ')) {
    const std::vector<std::string> sides = split(assignment, '=');
    for (const std::string& value : split(sides.back(), ',')) {
      const auto accepts = [&](const Info& each) {
        return each.knob.name != nullptr && sides.front() == each.knob.name &&
               each.knob.accepts(std::llround(parse_number(value)));
      };
      if (std::any_of(strategies.begin(), strategies.end(), accepts)) {
        kept += text(sides.front(), "=", value, " ");
      }
    }
  }
  study.tuning = kept;
}

/// If the list lacks the study's baseline, its first strategy takes that part.
template <class Ours, class First, class... Rest>
StrategyList<First, Rest...> strategies_to_race(Study& study, Ours /*ours*/,
                                                Only<First, Rest...> /*only*/) {
  if (!(... || (study.baseline == Rest::info.name))) study.baseline = First::info.name;
  keep_tuning_for(study, {First::info, Rest::info...});
  return {};
}

namespace detail {
template <class Strategy, class... Ours>
constexpr bool is_among(StrategyList<Ours...> /*ours*/) {
  return (std::is_same_v<Strategy, Ours> || ...);
}
}  // namespace detail

/// Races the pattern's strategies, `ours`, and the user's on the user's problem.
template <class Workload, class Ours, class Recipe, template <class...> class List, class... Yours>
void add_own_problem(Study& study, Ours ours, List<Yours...> yours, Recipe recipe) {
  for (const char* const name : std::initializer_list<const char*>{
           (detail::is_among<Yours>(ours) ? nullptr : Yours::info.name)...}) {
    if (name != nullptr) recipe.own_strategies.insert(name);
  }
  if (!study.users_code) study.users_code.emplace();
  study.users_code->strategies.insert(recipe.own_strategies.begin(), recipe.own_strategies.end());
  study.users_code->how_to_limit_sizes =
      "If the code is meant only for some, list them with Axis::only, or throw BadInput for the "
      "others";
  // Unless the study declares its own figures, time is drawn along each numeric axis.
  const bool has_figures = !study.figures.empty();
  for (const Axis& axis : study.axes) {
    if (axis.is_numeric() && !has_figures) study.figures.push_back(Figure::time(axis.name));
  }
  race<Workload>(study, strategies_to_race(study, ours, yours), everywhere(), recipe);
  // No gain over the best rival is claimed that the user's own code would not bear out.
  for (Info& strategy : study.strategies)
    strategy.is_rival |= recipe.own_strategies.count(strategy.name) != 0;
}

inline void print_row(const std::vector<double>& numbers) {
  for (size_t i = 0; i < numbers.size(); ++i) std::printf(i == 0 ? "%.17g" : ",%.17g", numbers[i]);
  std::puts("");
}

}  // namespace stratbench::bench
