// One case while its point is being measured. This is the clock that times every strategy.
#pragma once

#include <stratbench/bench/harness/clock/job_stream.hpp>
#include <stratbench/bench/harness/clock/unfinished_work.hpp>
#include <stratbench/bench/harness/schedule/measure.hpp>
#include <stratbench/bench/harness/schedule/sampler.hpp>

#include <functional>
#include <memory>
#include <optional>
#include <string>

namespace stratbench::bench {

/// Runs `step`, and returns what its exception stands for, if it throws one. BadInput passes
/// through. If the CUDA context is lost, the process ends.
std::optional<NoTime> attempt(const Harness& harness, const std::function<void()>& step);

/// A slip in one run of 50 escapes this many less than once in 100 times.
inline constexpr int kRunsToCatchARareSlip = 256;

class TimedCase {
 public:
  TimedCase(const Harness& harness, const Case& entry);

  /// Constructs the strategy, and checks its first run. A second call does nothing.
  void check_first_run(WorkloadAtPoint& workload);
  /// Times a few passes of the job's loop, if the workload can cut it short.
  std::optional<double> seconds_per_pass(WorkloadAtPoint& workload);
  /// Warms up, decides how many runs make a sample, and sees whether a run leaves work unfinished.
  void calibrate(const TailLimits& limits);
  /// Takes a sample. `next()` says whether another run is due, and `record` takes each run's
  /// seconds.
  void sample(const std::function<bool()>& next, const std::function<void(double)>& record);
  /// One more checked run.
  void check_again();
  /// For users' code: checks runs until there have been enough, or for that long.
  void check_many_runs(double seconds);
  /// Whether those runs have left it far quicker than its samples say.
  bool has_sped_up();
  void forget_samples() { samples_.clear(); }
  /// Frees what the strategy holds.
  void release();
  void rule_out(const NoTime& no_time);

  [[nodiscard]] const std::string& name() const { return case_.name; }
  [[nodiscard]] bool is_active() const { return !no_time_; }
  [[nodiscard]] bool last_run_was_checked() const { return last_run_was_checked_; }
  [[nodiscard]] int64_t runs_per_sample() const { return runs_per_sample_; }
  [[nodiscard]] bool has_had_enough_checks() const {
    return checked_runs_ >= kRunsToCatchARareSlip;
  }
  [[nodiscard]] const Counters& counters() const { return counters_; }
  [[nodiscard]] SampleHistory history() const;
  [[nodiscard]] Outcome outcome() const;

 private:
  /// A run until it returned, and from then until the GPU was idle.
  struct Timed {
    Sample run;
    Sample tail;
    bool left_work = false;
  };

  struct Tally {
    Timed sum;
    double longest_tail_seconds = 0;

    void count(const Timed& timed);
    [[nodiscard]] int64_t runs() const { return sum.run.runs; }
    [[nodiscard]] Timed mean() const;
  };

  void construct(WorkloadAtPoint& workload);
  Timed run_once(bool checked, double lingering_seconds = 0);
  void prepare_run();
  Timed run_alone(double lingering_seconds);
  Timed run_beside_neighbour();
  [[nodiscard]] bool waits_to_join_neighbour() const;
  void join_neighbour();
  [[nodiscard]] double sample_seconds() const;
  void blaming_the_default_stream(const std::function<void()>& check);
  [[nodiscard]] bool needs_a_run_before_each_sample() const;
  Tally warm_up();
  void keep_sample(Timed sample, double longest_tail_seconds);
  [[nodiscard]] std::string unfinished_cause() const;
  void guarded(const std::function<void()>& step);

  const Harness& harness_;
  const Case& case_;
  std::unique_ptr<StrategyInstance> instance_;
  std::optional<NoTime> no_time_;
  std::optional<TooLarge> too_large_;
  double setup_seconds_ = 0;
  Counters counters_;
  std::vector<Timed> samples_;
  bool holds_first_run_ = false;

  bool checks_every_run_ = false;
  bool checks_every_sample_ = false;
  bool last_run_was_checked_ = false;
  int checked_runs_ = 0;
  Timed usual_;
  int64_t runs_per_sample_ = 1;
  TailLimits limits_;
  Audit audit_;
  std::unique_ptr<JobStream> job_stream_;

  /// A case runs alone until it has loaded its kernels and passed the audit.
  bool is_beside_neighbour_ = false;
  double neighbour_lost_seconds_ = 0;
  int64_t runs_beside_neighbour_ = 0;
};

}  // namespace stratbench::bench
