// Turns a study and a command line into the cases to run, before anything is allocated.
#pragma once

#include <stratbench/bench/harness/options.hpp>
#include <stratbench/bench/harness/study.hpp>

#include <string>
#include <vector>

namespace stratbench::bench {

struct Case {
  std::string name;
  Info strategy;
  int setting = 0;
  bool rivals_itself = false;  ///< The same strategy runs with other settings at this point.
};

/// The cases of one point, which are timed against each other.
struct Heat {
  Point point;
  std::vector<Case> cases;
};

/// Never empty. Throws BadInput.
std::vector<Heat> plan_heats(const Study& study, const Options& options);

}  // namespace stratbench::bench
