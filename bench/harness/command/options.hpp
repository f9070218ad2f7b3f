// The command line of a study binary.
#pragma once

#include <stratbench/bench/harness/clock/no_time.hpp>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace stratbench::bench {

struct Options {
  enum class Action : std::uint8_t {
    measure,
    check,
    profile,
    explain,
    solve,
    list,
    describe,
    help
  };
  enum class Effort : std::uint8_t { quick, standard, full };

  Action action = Action::measure;
  bool plans_only =
      false;  ///< Whether to print the cases of that action, in place of running them.
  Effort effort = Effort::standard;
  std::vector<std::string> sets;
  std::vector<std::string> strategies;
  /// Names of rows that a whole run has checked. They are timed again, with fewer checks.
  std::vector<std::string> cases;
  std::string input;
  bool includes_source = false;  ///< Whether results hold the text of the user's own files.
  bool control = false;
  bool cold = false;  ///< Whether L2 is flushed before each run.
  std::optional<int> device;
  /// With no device named, ranks that share a node take its GPUs in turn.
  int local_rank = 0;
  bool require_gpu = false;
  double deadline_seconds = 30;
  std::optional<double> budget_seconds;

  std::string filter;
  std::string out;
  bool json_on_stdout = false;
  int repetitions = 9;
  bool repetitions_fixed = false;  ///< Otherwise each case gets as many as its race needs.
  double warm_up_seconds = 0;
  /// Unless one of the next two is set, the clock chooses how many runs make a sample.
  std::optional<double> least_timed_seconds;
  std::optional<int> runs_per_sample;
  std::map<std::string, std::string> context;
  std::string time_unit = "us";
  bool colour = false;
  bool counters_in_columns = false;
  bool prints_every_sample = false;

  bool events = false;
  bool takes_more_points = false;  ///< From standard input, once the planned ones are measured.
  bool resume = false;
  std::string breadcrumb;
  std::map<std::string, NoTime> failed;  ///< The cases and points that ended an earlier process.

  [[nodiscard]] double in_time_unit(double seconds) const;
};

extern const char* const kUsage;

/// Throws BadInput.
Options parse_options(int argc, char** argv);

}  // namespace stratbench::bench
