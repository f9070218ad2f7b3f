// Gives every step a deadline, and leaves word of the step under way for whoever finds the process
// dead. A kernel that hangs or poisons the context cannot be undone from inside, so the runner
// reads the word and starts the binary again without that case.
#pragma once

#include <stratbench/bench/harness/clock/no_time.hpp>

#include <chrono>
#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

namespace stratbench::bench {

class Watchdog {
 public:
  /// `breadcrumb` is a file for the step's name and, on a second line, why it died. May be empty.
  /// `deaths` has the steps that ended earlier processes.
  Watchdog(const std::string& breadcrumb, double deadline_seconds,
           std::map<std::string, NoTime> deaths);
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;
  ~Watchdog();

  /// Starts a step that may take `deadlines` times the deadline.
  void watch(const std::string& step, double deadlines = 1);
  void rest();

  /// Ends the process at once, with status 1, blaming the current step.
  [[noreturn]] void abandon(const NoTime& death);
  void abandon_if_context_is_lost();

 private:
  friend class ExpectedDeath;
  friend class Experiment;
  friend void renew_deadline(double at_least);
  friend void run_as_step(const std::string& step, const std::function<void()>& work);
  using Clock = std::chrono::steady_clock;

  void patrol();
  void leave_word(const std::string& of_step) const;

  int breadcrumb_ = -1;
  double deadline_seconds_;
  std::mutex mutex_;
  std::condition_variable stop_;
  bool stopping_ = false;
  std::map<std::string, NoTime> deaths_;
  std::string step_;
  std::vector<std::string> experiments_;
  double deadlines_ = 1;
  std::optional<Clock::time_point> due_;
  std::thread patrol_;
};

/// For a step that is made of many runs, since the deadline is for one. A run that may have to
/// compile its code gets several.
void renew_deadline(double at_least = 1);

/// Does a case's work in the middle of another step, so that the case is blamed if the process
/// ends. Throws if it has ended one before.
void run_as_step(const std::string& step, const std::function<void()>& work);

/// While one lives, an end of the process is put down to this.
class ExpectedDeath {
 public:
  explicit ExpectedDeath(const NoTime& death);
  ExpectedDeath(const ExpectedDeath&) = delete;
  ExpectedDeath& operator=(const ExpectedDeath&) = delete;
  ~ExpectedDeath();
};

/// Something that we do to a user's code, and that even right code may not survive. While one
/// lives, an end of the process is put down to it and to no case, and the runner starts again
/// without it.
class Experiment {
 public:
  explicit Experiment(std::string name);
  Experiment(const Experiment&) = delete;
  Experiment& operator=(const Experiment&) = delete;
  ~Experiment();

  /// Whether a runner is there to start the process again.
  static bool can_be_survived();
  static bool has_ended_a_process(const std::string& name);
  /// For one that has left the user's code in a state that it cannot recover from.
  [[noreturn]] static void end_the_process();

 private:
  std::string name_;
};

}  // namespace stratbench::bench
