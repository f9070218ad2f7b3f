// Checks and times the cases of one point.
#pragma once

#include <stratbench/bench/harness/clock/watchdog.hpp>
#include <stratbench/bench/harness/command/options.hpp>
#include <stratbench/bench/harness/machine/conditions.hpp>
#include <stratbench/bench/harness/machine/machine.hpp>
#include <stratbench/bench/harness/schedule/plan.hpp>

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

namespace stratbench::bench {

/// One repetition. Times are those of one job, averaged over `runs`.
struct Sample {
  double seconds = 0;
  double cpu_seconds = 0;
  int64_t runs = 0;
  /// For a race's variant: one job on the GPU alone, and one in a stream of them.
  std::optional<double> gpu_seconds = {};
  std::optional<double> stream_seconds = {};
};

struct Outcome {
  std::string name;
  std::optional<NoTime> no_time;
  std::vector<Sample> samples = {};
  Counters counters = {};
  /// Why its runs returned with work unfinished, if they did. The samples then include that work.
  std::string unfinished_cause = {};
  /// Whether it was picked, among several settings, to stand for its strategy.
  bool best_setting = false;
  /// Set if it was skipped because a smaller job is needed.
  std::optional<TooLarge> too_large = {};
  bool has_had_enough_checks = false;

  [[nodiscard]] double median_seconds() const;
};

struct PointResult {
  std::vector<Outcome> outcomes;
  std::optional<Work> work;
  std::optional<double> clock_mhz;
  std::vector<PointCondition> conditions;
  /// The budget ended before every case had its least samples. Nothing else is then filled in.
  bool out_of_time = false;
};

class Neighbour;

/// What every case is run with.
struct Harness {
  const Study& study;
  const Options& options;
  const Machine& machine;
  Watchdog& watchdog;
  cudaStream_t stream;
  Neighbour* neighbour = nullptr;  ///< Set at a point that has one.

  /// Empty if each case gets as many samples as its race needs.
  [[nodiscard]] std::optional<size_t> fixed_repetitions() const;
};

/// A point's part of the budget.
struct TimeAllowed {
  /// After this much sampling, cases get only their least samples.
  double sampling_seconds = std::numeric_limits<double>::infinity();
  /// After this much in all, the point is given up.
  double total_seconds = std::numeric_limits<double>::infinity();
};

PointResult run_point(const Harness& harness, const PointPlan& plan,
                      const TimeAllowed& allowed = {});

}  // namespace stratbench::bench
