// What may have bent the times of a point. Each condition travels with the point, and is said
// beside every verdict that rests on it.
#pragma once

#include <stratbench/bench/harness/clock/stopwatch.hpp>
#include <stratbench/bench/harness/machine/machine.hpp>

#include <optional>
#include <string>
#include <vector>

namespace stratbench::bench {

/// Gathers what the driver reports while one point is measured.
class ConditionWatch {
 public:
  ConditionWatch(const Study& study, const Machine& machine) : study_(study), machine_(machine) {}

  /// Asks the driver, unless it has just done so. It is called between samples, never while the
  /// clock runs.
  void look();

  [[nodiscard]] std::vector<PointCondition> seen(std::optional<double> clock_mhz) const;

 private:
  const Study& study_;
  const Machine& machine_;
  std::optional<Stopwatch> since_last_look_;
  unsigned other_processes_ = 0;
  unsigned long long clock_events_ = 0;
};

bool is_throttled(const Gpu& gpu, double clock_mhz);

/// Says so if the strategy's time implies more traffic than this GPU can carry.
std::optional<PointCondition> beyond_ceiling(const Info& strategy, double seconds, const Work& work,
                                             const Gpu& gpu, const Ceilings& ceilings);

}  // namespace stratbench::bench
