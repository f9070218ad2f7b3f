// Checks and times the cases of one point.
#pragma once

#include <stratbench/bench/harness/machine.hpp>
#include <stratbench/bench/harness/options.hpp>
#include <stratbench/bench/harness/plan.hpp>
#include <stratbench/bench/harness/watchdog.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace stratbench::bench {

/// One repetition. Times are those of one job, averaged over `runs`.
struct Sample {
  double seconds = 0;
  double cpu_seconds = 0;
  int64_t runs = 0;
};

struct Outcome {
  std::string name;
  std::string error;  ///< "skipped: ..." or "failed: ..."; there are then no samples.
  std::vector<Sample> samples;
  Counters counters;

  [[nodiscard]] bool failed() const { return error.rfind("failed", 0) == 0; }
};

struct HeatResult {
  std::vector<Outcome> outcomes;
  std::optional<Work> work;
  std::optional<double> clock_mhz;
};

/// What stays the same from point to point.
struct Track {
  const Study& study;
  const Options& options;
  const Machine& machine;
  Watchdog& watchdog;
  cudaStream_t stream;
};

HeatResult run_heat(const Track& track, const Heat& heat);

}  // namespace stratbench::bench
