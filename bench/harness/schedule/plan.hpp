// Turns a study and a command line into the cases to run, before anything is allocated.
#pragma once

#include <stratbench/bench/harness/command/options.hpp>
#include <stratbench/bench/harness/study.hpp>

#include <string>
#include <vector>

namespace stratbench::bench {

struct Case {
  std::string name;
  Info strategy;
  int setting = 0;
  bool rivals_itself = false;  ///< The same strategy runs with other settings at this point.
  bool is_twin = false;        ///< The copy in a control run.
  bool is_far_behind = false;  ///< On both sides of an added point, and so not run there.
  /// These two say what earlier points have shown of users' code.
  bool is_wrong_elsewhere = false;
  bool has_had_enough_checks = false;
};

/// `knob` is null for a strategy that has none.
std::string case_name(const std::string& study, const std::string& strategy, const char* knob,
                      int setting, const Point& point);

/// The cases of one point, which are timed against each other.
struct PointPlan {
  Point point;
  std::vector<Case> cases;
  std::string narrows = {};  ///< For a point added near a crossover, the axis that it was moved on.
};

/// Never empty. Throws BadInput.
std::vector<PointPlan> plan_points(const Study& study, const Options& options);

/// False if the user has chosen among the settings of a knob.
bool tries_all_settings(const Study& study, const Options& options);

/// The same cases at another value of one axis. Throws BadInput if the study does not allow that.
PointPlan moved_along(const Study& study, PointPlan plan, const std::string& axis,
                      const std::string& typed);

}  // namespace stratbench::bench
