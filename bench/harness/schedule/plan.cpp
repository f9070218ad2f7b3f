#include <stratbench/bench/harness/command/input.hpp>
#include <stratbench/bench/harness/command/numbers.hpp>
#include <stratbench/bench/harness/errors.hpp>
#include <stratbench/bench/harness/schedule/plan.hpp>

#include <fnmatch.h>

#include <algorithm>
#include <regex>
#include <set>
#include <utility>

namespace stratbench::bench {
namespace {

constexpr size_t kMostPoints = 10000;

/// Values for some axes and knobs. It stands for the product of its lists.
using Grid = std::map<std::string, std::vector<std::string>>;

bool has_knob(const Info& strategy, const std::string& name) {
  return strategy.knob.name != nullptr && name == strategy.knob.name;
}

std::string settable_names(const Study& study) {
  std::set<std::string> names;
  for (const Axis& axis : study.axes) names.insert(axis.name);
  for (const Info& strategy : study.strategies) {
    if (strategy.knob.name != nullptr) names.insert(strategy.knob.name);
  }
  return names.empty() ? "none" : joined(names, ", ");
}

std::string canonical_value(const Study& study, const std::string& name, const std::string& typed) {
  // "10,000" would otherwise be the two sizes 10 and 0.
  if (std::regex_match(typed.substr(0, 4), std::regex("0[0-9][0-9]"))) {
    throw BadInput("commas separate values; write a number without them");
  }
  for (const Axis& axis : study.axes) {
    if (axis.name == name) return axis.canonical(typed);
  }
  std::string range;
  for (const Info& strategy : study.strategies) {
    if (!has_knob(strategy, name)) continue;
    const std::string setting = Axis::count("", "", 0, 0, 1e9).canonical(typed);
    if (strategy.knob.accepts(std::stoi(setting))) return setting;
    if (range.empty()) range = strategy.knob.range();
  }
  if (!range.empty()) throw BadInput(text(name, " must be ", range));
  throw BadInput(text(study.name, " has no such axis or knob; it has ", settable_names(study)));
}

void add_to_grid(const Study& study, const std::string& assignment, Grid& grid) {
  try {
    const std::vector<std::string> sides = split(assignment, '=');
    if (sides.size() != 2) throw BadInput("write NAME=VALUE or NAME=VALUE,VALUE");
    const std::vector<std::string> typed_values = split(sides[1], ',');
    if (typed_values.size() > kMostPoints) throw BadInput(text("over ", kMostPoints, " values"));
    std::vector<std::string>& values = grid[sides[0]];
    for (const std::string& typed : typed_values) {
      const std::string value = canonical_value(study, sides[0], typed);
      if (std::find(values.begin(), values.end(), value) == values.end()) values.push_back(value);
    }
  } catch (const BadInput& error) {
    throw BadInput(text("--set ", assignment.substr(0, 200), ": ", error.what()));
  }
}

Grid parse_grid(const Study& study, const std::string& assignments) {
  Grid grid;
  for (const std::string& assignment : split(assignments, ' ')) {
    if (!assignment.empty()) add_to_grid(study, assignment, grid);
  }
  return grid;
}

/// `first`, completed by what only `second` sets.
Grid overlay(Grid first, const Grid& second) {
  first.insert(second.begin(), second.end());
  return first;
}

std::string label_of(const Study& study, const Point& point) {
  std::string label;
  for (const Axis& axis : study.axes) {
    const std::string& value = point.values.at(axis.name);
    if (axis.use == Axis::Use::always || value != axis.preset) {
      label += text("/", axis.name, ":", value);
    }
  }
  return label;
}

std::vector<Point> points_of(const Study& study, const Grid& grid, const Point& blank) {
  std::vector<Point> points = {blank};
  for (const Axis& axis : study.axes) {
    const auto set = grid.find(axis.name);
    if (set != grid.end() && axis.use == Axis::Use::solve_only && !blank.solving) {
      throw BadInput(text("--set ", axis.name, " is only for solve"));
    }
    const auto values = set != grid.end() ? set->second : std::vector{axis.preset};
    if (points.size() * values.size() > kMostPoints) {
      throw BadInput(text("--set asks for more than ", kMostPoints, " points"));
    }
    std::vector<Point> longer;
    for (const Point& shorter : points) {
      for (const std::string& value : values)
        longer.emplace_back(shorter).values[axis.name] = value;
    }
    points = std::move(longer);
  }
  for (Point& point : points) point.label = label_of(study, point);
  return points;
}

std::vector<Info> chosen_strategies(const Study& study, const std::vector<std::string>& globs) {
  if (globs.empty()) return study.strategies;
  const auto matches = [](const std::string& glob, const Info& strategy) {
    return fnmatch(glob.c_str(), strategy.name, 0) == 0;
  };
  for (const std::string& glob : globs) {
    const auto named = [&](const Info& strategy) { return matches(glob, strategy); };
    if (std::any_of(study.strategies.begin(), study.strategies.end(), named)) continue;
    std::vector<std::string> names;
    names.reserve(study.strategies.size());
    for (const Info& strategy : study.strategies) names.emplace_back(strategy.name);
    throw BadInput(text("--strategy ", glob, " matches none of ", study.name,
                        "'s strategies, which are ", joined(names, ", ")));
  }
  std::vector<Info> chosen;
  for (const Info& strategy : study.strategies) {
    const auto names_it = [&](const std::string& glob) { return matches(glob, strategy); };
    if (std::any_of(globs.begin(), globs.end(), names_it)) chosen.push_back(strategy);
  }
  return chosen;
}

void add_cases(const Study& study, const Info& strategy, bool is_twin, const Grid& grid,
               PointPlan& plan) {
  const Knob& knob = strategy.knob;
  const auto name = [&](int setting) {
    return case_name(study.name, text(strategy.name, is_twin ? "_twin" : ""), knob.name, setting,
                     plan.point);
  };
  if (knob.name == nullptr) {
    plan.cases.push_back({name(0), strategy, 0, false, is_twin});
    return;
  }
  std::vector<int> settings;
  if (const auto set = grid.find(knob.name); set != grid.end()) {
    for (const std::string& value : set->second) {
      if (knob.accepts(std::stoi(value))) settings.push_back(std::stoi(value));
    }
    // The strategy refuses it, and so gets a row that says why.
    if (settings.empty()) settings.push_back(std::stoi(set->second.front()));
  } else {
    settings.push_back(knob.preset);
  }
  for (const int setting : settings) {
    plan.cases.push_back({name(setting), strategy, setting, settings.size() > 1, is_twin});
  }
}

/// As in Google Benchmark, a leading "-" keeps what does not match.
void apply_filter(const std::string& filter, std::vector<PointPlan>& plans) {
  const bool negated = filter.front() == '-';
  std::regex pattern;
  try {
    pattern.assign(filter.substr(negated ? 1 : 0), std::regex::extended);
  } catch (const std::regex_error& error) {
    throw BadInput(text("--benchmark_filter ", filter, ": ", error.what()));
  }
  std::vector<PointPlan> kept;
  for (const PointPlan& plan : plans) {
    PointPlan filtered{plan.point, {}};
    std::copy_if(
        plan.cases.begin(), plan.cases.end(), std::back_inserter(filtered.cases),
        [&](const Case& each) { return std::regex_search(each.name, pattern) != negated; });
    if (!filtered.cases.empty()) kept.push_back(filtered);
  }
  if (kept.empty()) throw BadInput(text("--benchmark_filter ", filter, " matches no case"));
  plans = std::move(kept);
}

/// What --set and --input ask for.
Grid requested_grid(const Study& study, const Options& options, Point& blank) {
  Grid grid;
  for (const std::string& assignment : options.sets) add_to_grid(study, assignment, grid);
  if (options.input.empty()) return grid;
  if (!study.read_input) throw BadInput(text(study.name, " takes no --input"));
  blank.input = study.input ? study.input : std::make_shared<Input>(read_text(options.input));
  const Grid fixed = parse_grid(study, study.read_input(*blank.input));
  for (const auto& [axis, values] : fixed) {
    if (grid.count(axis) != 0 && grid[axis] != values) {
      throw BadInput(text("--set ", axis, ": ", options.input, " fixes it at ", values.front()));
    }
  }
  return overlay(grid, fixed);
}

Sweep chosen_sweep(const Study& study, Options::Effort effort) {
  if (effort == Options::Effort::quick) return study.quick;
  Sweep sweep = effort == Options::Effort::full ? study.full : Sweep{};
  sweep.insert(sweep.end(), study.standard.begin(), study.standard.end());
  return sweep;
}

/// Reads each name as the --strategy and the --set that would give it.
std::vector<PointPlan> plan_named_cases(const Study& study, Options options) {
  std::vector<PointPlan> plans;
  for (const std::string& name : std::exchange(options.cases, {})) {
    const std::vector<std::string> parts =
        split(std::regex_replace(name, std::regex("@"), "/"), '/');
    if (parts.size() < 2) throw BadInput(text("--case ", name, " is not the name of a row"));
    options.strategies = {parts[1]};
    options.sets.assign(parts.begin() + 2, parts.end());
    for (std::string& each : options.sets) std::replace(each.begin(), each.end(), ':', '=');
    const PointPlan own = plan_points(study, options).front();
    const auto same = [&](const PointPlan& plan) { return plan.point.label == own.point.label; };
    if (const auto known = std::find_if(plans.begin(), plans.end(), same); known != plans.end()) {
      known->cases.push_back(own.cases.front());
    } else {
      plans.push_back({own.point, {own.cases.front()}});
      plans.back().point.is_timed_again = true;
    }
  }
  return plans;
}

}  // namespace

bool tries_all_settings(const Study& study, const Options& options) {
  const auto sets_a_knob = [&](const std::string& assignment) {
    return std::any_of(study.strategies.begin(), study.strategies.end(), [&](const Info& each) {
      return has_knob(each, split(assignment, '=').front());
    });
  };
  return options.effort != Options::Effort::quick && options.filter.empty() &&
         std::none_of(options.sets.begin(), options.sets.end(), sets_a_knob);
}

std::string case_name(const std::string& study, const std::string& strategy, const char* knob,
                      int setting, const Point& point) {
  return text(study, "/", strategy, knob != nullptr ? text("@", knob, ":", setting) : "",
              point.label);
}

std::vector<PointPlan> plan_points(const Study& study, const Options& options) {
  if (!options.cases.empty()) return plan_named_cases(study, options);
  Point blank;
  blank.solving = options.action == Options::Action::solve;
  const bool one_case = blank.solving || options.action == Options::Action::profile;
  const Grid requested = requested_grid(study, options, blank);
  const bool own_points = std::any_of(study.axes.begin(), study.axes.end(), [&](const Axis& axis) {
    return requested.count(axis.name) != 0;
  });
  const bool tuned = !one_case && options.effort != Options::Effort::quick;
  const Grid tuning = parse_grid(study, tuned ? study.tuning : "");
  const std::vector<Info> strategies = chosen_strategies(study, options.strategies);

  std::vector<PointPlan> plans;
  std::set<std::string> planned;
  for (const std::string& line :
       own_points || one_case ? Sweep{""} : chosen_sweep(study, options.effort)) {
    const Grid grid = overlay(overlay(requested, parse_grid(study, line)), tuning);
    for (const Point& point : points_of(study, grid, blank)) {
      if (!planned.insert(point.label).second) continue;
      if (study.check_limits) study.check_limits(point);
      PointPlan& plan = plans.emplace_back(PointPlan{point, {}});
      for (const Info& strategy : strategies) {
        add_cases(study, strategy, false, grid, plan);
        if (options.control) add_cases(study, strategy, true, grid, plan);
      }
    }
  }
  if (!options.filter.empty()) apply_filter(options.filter, plans);
  if (one_case && (plans.size() != 1 || plans.front().cases.size() != 1)) {
    throw BadInput("this takes one case: name one --strategy, and give each --set one value");
  }
  return plans;
}

PointPlan moved_along(const Study& study, PointPlan plan, const std::string& axis,
                      const std::string& typed) {
  const size_t old_label_size = plan.point.label.size();
  plan.point.values[axis] = canonical_value(study, axis, typed);
  plan.point.label = label_of(study, plan.point);
  if (study.check_limits) study.check_limits(plan.point);
  for (Case& each : plan.cases) {
    each.name.replace(each.name.size() - old_label_size, old_label_size, plan.point.label);
  }
  plan.narrows = axis;
  return plan;
}

}  // namespace stratbench::bench
