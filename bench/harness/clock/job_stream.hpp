// Two more times of a race's variant, from many jobs in a row.
//
// The time of one job includes some 8 us of launch and wait, which hides the difference between
// short kernels. Its time in a stream of jobs leaves out the wait. Its time on the GPU alone leaves
// out the host too: it is the job's share of a graph of many, which agrees with a profiler's
// durations and needs no profiler. CUPTI would slow every later launch of the process.
//
// Work in place gets its data back between jobs. What that takes is timed alone, and subtracted.
#pragma once

#include <stratbench/bench/harness/schedule/measure.hpp>
#include <stratbench/core/graph.hpp>

#include <functional>

namespace stratbench::bench {

class JobStream {
 public:
  /// `job_seconds` is the usual time of one whole job.
  JobStream(const Harness& harness, StrategyInstance& instance, Repetition repetition,
            double job_seconds);

  /// Adds whichever of the two times can be had. One whose jobs give a wrong answer cannot.
  void add_times_to(Sample& sample);

 private:
  using Enqueue = Repetition::Enqueue;

  /// The first use of a clock is checked. If that fails, `is_usable` is cleared.
  std::optional<double> read(const char* clock, bool& is_usable,
                             const std::function<double()>& seconds);
  void expect_the_variant_to_be_unharmed();
  [[nodiscard]] double gpu_seconds();
  [[nodiscard]] double stream_seconds(double at_least);
  [[nodiscard]] Graph::Description graph_of(const Enqueue& job) const;
  [[nodiscard]] double seconds_of(cudaGraph_t graph) const;
  [[nodiscard]] double seconds_of_each_further(const Enqueue& job) const;
  void restore(cudaStream_t stream) const;

  const Harness& harness_;
  StrategyInstance& instance_;
  Repetition repetition_;
  double job_seconds_;
  int jobs_;
  Graph::Description with_jobs_;
  Graph::Description without_jobs_;
  bool may_wait_ = true;
  bool has_gpu_time_;
  bool has_stream_time_ = true;
  bool is_first_sample_ = true;
};

}  // namespace stratbench::bench
