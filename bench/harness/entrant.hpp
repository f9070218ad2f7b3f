// One case while its point is being measured. This is the only clock that times a strategy.
#pragma once

#include <stratbench/bench/harness/measure.hpp>

#include <functional>
#include <memory>
#include <string>

namespace stratbench::bench {

/// Runs `step`, and returns "" or the error that its exception stands for: "skipped: ..." or
/// "failed: ...". BadInput passes through. If the CUDA context is lost, the process ends.
std::string attempt(const Track& track, const std::function<void()>& step);

class Entrant {
 public:
  Entrant(const Track& track, const Case& entry);

  /// Constructs the strategy, and checks its first run.
  void qualify(Arena& arena);
  /// Warms up, and decides how many runs make a sample.
  void calibrate();
  /// Takes a sample. `next()` says whether another run is due, and `lap` takes each run's seconds.
  void sample(bool last, const std::function<bool()>& next, const std::function<void(double)>& lap);
  /// One more checked run, for when nothing is timed.
  void check_again();
  /// Frees what the strategy holds.
  void retire();
  void rule_out(const std::string& error);

  [[nodiscard]] bool racing() const { return outcome_.error.empty(); }
  [[nodiscard]] int64_t runs_per_sample() const { return runs_per_sample_; }
  [[nodiscard]] int repetitions() const;
  [[nodiscard]] const Outcome& outcome() const { return outcome_; }

 private:
  Sample run_once(bool checked);
  void guarded(const std::function<void()>& step);

  const Track& track_;
  const Case& case_;
  Outcome outcome_;
  std::unique_ptr<Contender> contender_;
  bool checks_every_run_ = false;
  double run_seconds_ = 0;
  int64_t runs_per_sample_ = 1;
};

}  // namespace stratbench::bench
