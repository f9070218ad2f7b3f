// The flags of Google Benchmark 1.7 to 1.9, whichever version is linked.
//
// The harness schedules the samples and writes the output, so it has to honour or refuse each flag
// itself. In the library's hands they would be ignored, or would run samples that we did not plan.
#pragma once

#include <stratbench/bench/harness/command/flag.hpp>
#include <stratbench/bench/harness/command/options.hpp>

namespace stratbench::bench {

class BenchmarkFlags {
 public:
  explicit BenchmarkFlags(Options& options) : options_(options) {}

  Flags table();

  /// Once all flags are read, refuses what cannot be done and starts the library.
  void finish(char* program);

 private:
  void set_min_time(const std::string& value);
  void add_context(const std::string& pairs);

  Options& options_;
  bool lists_ = false;
  bool dry_run_ = false;
  bool interleaves_ = true;
  bool reports_aggregates_only_ = false;
  bool displays_aggregates_only_ = false;
  std::string perf_counters_;
  int verbosity_ = 0;
};

}  // namespace stratbench::bench
