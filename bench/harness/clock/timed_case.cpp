#include <stratbench/bench/harness/clock/capture_guard.hpp>
#include <stratbench/bench/harness/clock/flush_l2.hpp>
#include <stratbench/bench/harness/clock/neighbour.hpp>
#include <stratbench/bench/harness/clock/stopwatch.hpp>
#include <stratbench/bench/harness/clock/timed_case.hpp>
#include <stratbench/bench/harness/errors.hpp>
#include <stratbench/bench/harness/schedule/median.hpp>

#include <algorithm>
#include <cmath>
#include <new>
#include <utility>

namespace stratbench::bench {
namespace {

void add(Sample& total, const Sample& part, double weight = 1) {
  total.seconds += weight * part.seconds;
  total.cpu_seconds += weight * part.cpu_seconds;
}

NoTime skip_or_failure(const CudaError& error) {
  switch (error.code()) {
    case cudaErrorMemoryAllocation:
      return {Reason::out_of_memory, "not enough free GPU or pinned memory"};
    // Under MPS, in a virtual machine or on an older driver, a call can be refused although the
    // device's attributes promise it.
    case cudaErrorNotSupported:
    case cudaErrorCallRequiresNewerDriver:
    case cudaErrorCdpNotSupported:
    case cudaErrorCooperativeLaunchTooLarge:
    case cudaErrorInvalidClusterSize:
    case cudaErrorOperatingSystem:
      return {Reason::unsupported, text("refused by this GPU, driver or system: ", error.what())};
    default:
      return {Reason::error, error.what()};
  }
}

}  // namespace

std::optional<NoTime> attempt(const Harness& harness, const std::function<void()>& step) {
  std::optional<NoTime> no_time;
  try {
    step();
    return no_time;
  } catch (const BadInput&) {
    throw;
  } catch (const TooLarge& large) {
    no_time = {Reason::too_large, large.what()};
  } catch (const NotApplicable& declined) {
    no_time = {Reason::not_applicable, declined.what()};
  } catch (const Unsupported& unsupported) {
    no_time = {Reason::unsupported, unsupported.what()};
  } catch (const std::bad_alloc&) {
    no_time = {Reason::out_of_memory, "not enough free memory"};
  } catch (const WrongAnswer& wrong) {
    no_time = {Reason::wrong_answer, text("wrong answer: ", wrong.what())};
  } catch (const CudaError& cuda) {
    no_time = skip_or_failure(cuda);
  } catch (const std::exception& other) {
    no_time = {Reason::error, other.what()};
  }
  if (harness.machine.gpu) harness.watchdog.abandon_if_context_is_lost();
  return no_time;
}

void TimedCase::Tally::count(const Timed& timed) {
  add(sum.run, timed.run);
  add(sum.tail, timed.tail);
  ++sum.run.runs;
  longest_tail_seconds = std::max(longest_tail_seconds, timed.tail.seconds);
}

TimedCase::Timed TimedCase::Tally::mean() const {
  Timed mean;
  mean.run.runs = runs();
  add(mean.run, sum.run, 1 / static_cast<double>(runs()));
  add(mean.tail, sum.tail, 1 / static_cast<double>(runs()));
  return mean;
}

TimedCase::TimedCase(const Harness& harness, const Case& entry) : harness_(harness), case_(entry) {
  if (const auto died = harness.options.failed.find(entry.name);
      died != harness.options.failed.end()) {
    rule_out(died->second);
  } else if (const std::string cause = harness.machine.why_not(entry.strategy); !cause.empty()) {
    rule_out({Reason::unsupported, cause});
  } else if (entry.is_far_behind) {
    rule_out({Reason::far_behind, "slow, and far behind at the points on both sides"});
  }
}

void TimedCase::construct(WorkloadAtPoint& workload) {
  if (instance_) return;
  checks_every_run_ = workload.checks_every_run();
  audit_.answers_early = case_.strategy.on_cpu() || workload.run_returns_whole_answer();
  const auto construct = workload.prepare(case_.strategy, case_.setting);
  with_guarded_captures([&] {
    const Stopwatch setup;
    instance_ = construct();
    setup_seconds_ = setup.seconds();
  });
}

void TimedCase::check_first_run(WorkloadAtPoint& workload) {
  if (!counters_.empty()) return;
  guarded([&] {
    construct(workload);
    with_guarded_captures([&] {
      blaming_the_default_stream([&] { instance_->examine(harness_.stream); });
      const Stopwatch with_check;
      blaming_the_default_stream([&] { usual_ = run_once(true); });
      checks_every_sample_ = usual_.run.seconds > kLongSampleSeconds &&
                             with_check.seconds() < 1.5 * usual_.run.seconds;
    });
    counters_ = instance_->counters();
    counters_["setup_us"] = 1e6 * setup_seconds_;
    // One that was examined has had its first run before, and has timed that itself.
    counters_.emplace("first_run_us", 1e6 * usual_.run.seconds);
  });
}

std::optional<double> TimedCase::seconds_per_pass(WorkloadAtPoint& workload) {
  // A run this long hides what it costs to start and to end.
  constexpr double kEnoughSeconds = 0.002;
  std::optional<double> per_pass;
  guarded([&] {
    construct(workload);
    // From 72 on, these are whole numbers of the usual batches.
    for (uint64_t limit = 9; !checks_every_run_ && instance_->limit_passes(limit); limit *= 8) {
      double seconds = run_once(false).run.seconds;
      // A single slow run may have been loading code, or have lost its core for a while.
      if (seconds > kEnoughSeconds) seconds = std::min(seconds, run_once(false).run.seconds);
      const double passes = instance_->counters().at("passes");
      per_pass = seconds / std::max(passes, 1.0);
      if (seconds > kEnoughSeconds || passes < static_cast<double>(limit)) break;
    }
    if (per_pass) instance_->limit_passes(UINT64_MAX);
  });
  return is_active() ? per_pass : std::nullopt;
}

void TimedCase::blaming_the_default_stream(const std::function<void()>& check) {
  try {
    check();
  } catch (const WrongAnswer& wrong) {
    if (case_.strategy.on_cpu()) throw;
    // Work in the wrong stream runs out of order, and the wrong value alone would not say so.
    if (!leaves_work_in_default_stream(*instance_, harness_.stream)) throw;
    throw WrongAnswer(text(wrong.what(), "; the likely cause is that ", kDefaultStreamCause));
  }
}

void TimedCase::calibrate(const TailLimits& limits) {
  limits_ = limits;
  guarded([&] {
    const bool warms_itself = usual_.run.seconds > kLongSampleSeconds;
    const Tally warming = warm_up();
    // A loser may stop at its least samples, and its long first run is then one of them.
    const bool spares_runs = harness_.options.warm_up_seconds == 0 && !harness_.fixed_repetitions();
    holds_first_run_ = spares_runs && warms_itself && runs_per_sample_ == 1;
    if (!audit_.answers_early) {
      audit_ = audit_return(*instance_, harness_.stream, limits, usual_.run.seconds,
                            usual_.tail.seconds);
    }
    if (holds_first_run_) keep_sample(usual_, usual_.tail.seconds);
    // A sample of a race has its other clocks too, which the warm-up lacks.
    if (spares_runs && warming.runs() == runs_per_sample_ && !harness_.study.users_code) {
      keep_sample(warming.mean(), warming.longest_tail_seconds);
    }
    if (waits_to_join_neighbour()) join_neighbour();
    std::optional<Repetition> repetition =
        is_beside_neighbour_ ? std::nullopt : instance_->repetition();
    if (!repetition) return;
    // The graph would lack whatever the variant leaves in another stream.
    if (!audit_.cause.empty()) repetition->find_gpu_work = nullptr;
    job_stream_ = std::make_unique<JobStream>(harness_, *instance_, std::move(*repetition),
                                              usual_.run.seconds);
  });
}

bool TimedCase::waits_to_join_neighbour() const {
  return harness_.neighbour != nullptr && !case_.strategy.on_cpu() && !is_beside_neighbour_;
}

void TimedCase::join_neighbour() {
  // Waiting for the whole device would wait for the neighbour too, so leftover work has no clock.
  if (!audit_.cause.empty()) {
    throw Unsupported(text("it returns before its work is done, probably because ", audit_.cause,
                           "; that cannot be timed beside a neighbour"));
  }
  audit_.answers_early = is_beside_neighbour_ = true;
  holds_first_run_ = false;
  samples_.clear();
  usual_ = run_once(false);
  warm_up();
}

double TimedCase::sample_seconds() const {
  // Beside a neighbour, a run's time depends on when it starts, so a sample needs several runs.
  if (is_beside_neighbour_) return 0.005;
  // Our own studies have thousands of cases.
  const double usual = harness_.study.users_code ? 0.001 : 0.0005;
  // Over nine samples, the CPU's clock must tick often enough to give a share.
  return harness_.study.compares_cpu_time ? std::max(usual, 4 * cpu_clock_step_seconds()) : usual;
}

/// The case before this one has left its own data and code in the caches. That costs our own
/// strategies microseconds, but a step of PyTorch a millisecond.
bool TimedCase::needs_a_run_before_each_sample() const {
  return usual_.run.seconds < kLongSampleSeconds / (harness_.study.users_code ? 1 : 10);
}

/// Returns those of its runs that were as warm as a sample's.
TimedCase::Tally TimedCase::warm_up() {
  const Options& options = harness_.options;
  for (const Stopwatch warming; warming.seconds() < options.warm_up_seconds;) run_once(false);

  int64_t runs = 0;
  Tally warm;
  if (usual_.run.seconds <= kLongSampleSeconds) {
    std::vector<double> seconds;
    std::vector<double> tails;
    // The untimed parts count too, or a slow reset would make a quick case take minutes.
    const Stopwatch filling;
    do {
      const Timed timed = run_once(false);
      seconds.push_back(timed.run.seconds);
      tails.push_back(timed.tail.seconds);
      if (++runs > 1 || !needs_a_run_before_each_sample()) warm.count(timed);
    } while (filling.seconds() < sample_seconds());
    usual_.run.seconds = median_of(seconds).value;
    usual_.tail.seconds = median_of(tails).value;
  }
  runs_per_sample_ = options.runs_per_sample.value_or(std::max<int64_t>(runs - 1, 1));
  if (options.least_timed_seconds) {
    // As in Google Benchmark, the count aims high, so that a quick sample is still long enough.
    const double wanted = 1.4 * *options.least_timed_seconds / usual_.run.seconds;
    runs_per_sample_ = static_cast<int64_t>(std::clamp(std::ceil(wanted), 1.0, 1e9));
  }
  return warm;
}

void TimedCase::sample(const std::function<bool()>& next,
                       const std::function<void(double)>& record) {
  guarded([&] {
    if (needs_a_run_before_each_sample()) run_once(false);
    Tally tally;
    while (next()) {
      const Timed timed = run_once(tally.runs() + 1 == runs_per_sample_ && checks_every_sample_);
      record(timed.run.seconds);
      tally.count(timed);
    }
    Timed mean = tally.mean();
    const bool is_first = samples_.size() == (holds_first_run_ ? 1 : 0);
    if (is_first && usual_.run.seconds > std::max(kLongSampleSeconds, 2 * mean.run.seconds)) {
      // The first run was long only because something was loaded, so it misled the calibration.
      samples_.clear();
      usual_ = mean;
      calibrate(limits_);
      return;
    }
    if (job_stream_) {
      job_stream_->add_times_to(mean.run);
      last_run_was_checked_ = false;
    }
    keep_sample(mean, tally.longest_tail_seconds);
    if (samples_.size() > kLeastSamples && std::exchange(holds_first_run_, false)) {
      samples_.erase(samples_.begin());
    }
  });
}

void TimedCase::keep_sample(Timed sample, double longest_tail_seconds) {
  const auto tail_after_lingering = [&] {
    return run_once(false, 2 * longest_tail_seconds).tail.seconds;
  };
  sample.left_work =
      !audit_.is_conclusive() &&
      limits_.shows_work(sample.run.seconds, sample.tail.seconds, tail_after_lingering);
  samples_.push_back(sample);
}

void TimedCase::check_again() {
  guarded([&] {
    is_beside_neighbour_ |= waits_to_join_neighbour();
    run_once(true);
  });
}

void TimedCase::check_many_runs(double seconds) {
  if (checked_runs_ >= kRunsToCatchARareSlip) return;
  guarded([&] {
    const Stopwatch checking;
    instance_->check_while(harness_.stream, [&] {
      const bool goes_on = checked_runs_ < kRunsToCatchARareSlip && checking.seconds() < seconds;
      checked_runs_ += goes_on ? 1 : 0;
      return goes_on;
    });
    for (const auto& [name, value] : instance_->counters()) counters_[name] = value;
    counters_["checked_runs"] = checked_runs_;
  });
}

bool TimedCase::has_sped_up() {
  // A slow loser gets only a few checked runs, and the probe would add much to its cost.
  constexpr int kLeastCheckedRuns = 16;
  if (checked_runs_ < kLeastCheckedRuns || samples_.empty()) return false;
  bool is_quicker = false;
  guarded([&] {
    // The checks have left the caches cold.
    run_once(false);
    const double now = std::min(run_once(false).run.seconds, run_once(false).run.seconds);
    is_quicker = 1.5 * now < outcome().median_seconds();
  });
  return is_quicker;
}

void TimedCase::release() {
  if (!instance_) return;
  harness_.watchdog.watch(case_.name);
  job_stream_.reset();
  instance_.reset();
}

void TimedCase::rule_out(const NoTime& no_time) {
  no_time_ = no_time;
  release();
}

SampleHistory TimedCase::history() const {
  SampleHistory history{is_active(), {}, 0};
  for (const Sample& sample : outcome().samples) {
    history.seconds.push_back(sample.seconds);
    if (sample.gpu_seconds) history.gpu_seconds.push_back(*sample.gpu_seconds);
  }
  if (!history.seconds.empty()) {
    history.seconds_per_sample =
        median_of(history.seconds).value * static_cast<double>(runs_per_sample_);
  }
  return history;
}

Outcome TimedCase::outcome() const {
  if (!is_active()) {
    Outcome ruled_out{case_.name, no_time_};
    ruled_out.too_large = too_large_;
    return ruled_out;
  }
  Outcome outcome{case_.name, std::nullopt, {}, counters_, unfinished_cause()};
  if (runs_beside_neighbour_ > 0) {
    const double mean = neighbour_lost_seconds_ / static_cast<double>(runs_beside_neighbour_);
    outcome.counters["neighbour_lost_us"] = std::max(1e6 * mean, 0.0);
  }
  for (const Timed& timed : samples_) {
    outcome.samples.push_back(timed.run);
    outcome.samples.back().cpu_seconds = std::max(timed.run.cpu_seconds, 0.0);
    if (!outcome.unfinished_cause.empty()) add(outcome.samples.back(), timed.tail);
  }
  return outcome;
}

/// The audit saw one run. The samples' tails show a strategy that leaves work only in others.
std::string TimedCase::unfinished_cause() const {
  if (audit_.is_conclusive()) return audit_.cause;
  const size_t with_work =
      std::count_if(samples_.begin(), samples_.end(), std::mem_fn(&Timed::left_work));
  return with_work > 0 && 2 * with_work >= samples_.size() ? kOtherStreamCause : "";
}

TimedCase::Timed TimedCase::run_once(bool checked, double lingering_seconds) {
  last_run_was_checked_ = checked || checks_every_run_;
  const Timed timed = is_beside_neighbour_ ? run_beside_neighbour() : run_alone(lingering_seconds);
  if (last_run_was_checked_) instance_->check();
  return timed;
}

void TimedCase::prepare_run() {
  harness_.watchdog.watch(case_.name);
  if (last_run_was_checked_) instance_->poison();
  instance_->reset();
  if (harness_.options.cold && !case_.strategy.on_cpu()) flush_l2(harness_.stream);
}

TimedCase::Timed TimedCase::run_alone(double lingering_seconds) {
  prepare_run();
  Timed timed;
  timed.run.runs = 1;
  const double cpu_at_start = process_cpu_seconds();
  const Stopwatch stopwatch;
  instance_->run(harness_.stream);
  if (lingering_seconds > 0) spin_for_seconds(lingering_seconds);
  timed.run.seconds = stopwatch.seconds();
  const double cpu_at_return = process_cpu_seconds();
  timed.run.cpu_seconds = cpu_at_return - cpu_at_start;

  // A strategy may answer before its kernel has retired. The next run starts from an idle GPU.
  if (!case_.strategy.on_cpu()) {
    STRATBENCH_CHECK(cudaDeviceSynchronize());
    timed.tail.seconds = stopwatch.seconds() - timed.run.seconds;
    timed.tail.cpu_seconds = process_cpu_seconds() - cpu_at_return;
  }
  return timed;
}

/// A run during which the neighbour had no work does not count, and is done again.
TimedCase::Timed TimedCase::run_beside_neighbour() {
  constexpr int kTries = 6;
  // A busy host makes a few pieces late. A strategy that holds them up does so again and again.
  constexpr int kMostLatePieces = 48;
  for (int tries = 0, late_pieces = 0; tries < kTries && late_pieces < kMostLatePieces; ++tries) {
    prepare_run();
    Sample run{0, 0, 1};
    const Neighbour::Report report = harness_.neighbour->during([&] {
      const double cpu_at_start = process_cpu_seconds();
      const Stopwatch stopwatch;
      instance_->run(harness_.stream);
      run.seconds = stopwatch.seconds();
      // The thread that feeds the neighbour spins all the while.
      run.cpu_seconds = process_cpu_seconds() - cpu_at_start - run.seconds;
    });
    STRATBENCH_CHECK(cudaDeviceSynchronize());
    late_pieces += report.late_pieces;
    if (report.late_pieces > 0) continue;
    neighbour_lost_seconds_ += report.lost_seconds;
    ++runs_beside_neighbour_;
    return {run, {}};
  }
  throw Unsupported(
      "the neighbour ran out of work during its runs; the strategy may wait for the whole device, "
      "as cudaFree does, or the host may have no core to spare");
}

void TimedCase::guarded(const std::function<void()>& step) {
  if (!is_active()) return;
  harness_.watchdog.watch(case_.name);
  const std::optional<NoTime> no_time = attempt(harness_, [&] {
    try {
      step();
    } catch (const TooLarge& reason) {
      too_large_ = reason;
      throw;
    }
  });
  if (no_time) rule_out(*no_time);
}

}  // namespace stratbench::bench
