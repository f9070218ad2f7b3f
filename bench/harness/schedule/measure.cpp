#include <stratbench/bench/harness/clock/stopwatch.hpp>
#include <stratbench/bench/harness/clock/timed_case.hpp>
#include <stratbench/bench/harness/errors.hpp>
#include <stratbench/bench/harness/schedule/forecast.hpp>
#include <stratbench/bench/harness/schedule/gpu_sharing.hpp>
#include <stratbench/bench/harness/schedule/measure.hpp>
#include <stratbench/bench/harness/schedule/median.hpp>
#include <stratbench/bench/harness/schedule/rare_slips.hpp>

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <random>

namespace stratbench::bench {
namespace {

/// A case that fails in its last round must lose its earlier rows too, so nothing is printed yet.
class SilentReporter : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& /*runs*/) override {}
};

std::optional<NoTime> build_workload(const Harness& harness, const Point& point,
                                     std::unique_ptr<WorkloadAtPoint>& workload) {
  const std::string step = harness.study.name + point.label;
  if (const auto died = harness.options.failed.find(step); died != harness.options.failed.end()) {
    return NoTime{died->second.reason, "while making the inputs: " + died->second.cause};
  }
  const double wanted = harness.study.host_bytes ? harness.study.host_bytes(point) : 0;
  if (wanted > free_host_bytes()) {
    return NoTime{Reason::too_large,
                  text("needs about ", std::ceil(wanted / 0x1p30), " GiB of free host memory")};
  }
  harness.watchdog.watch(step, 10);
  return attempt(harness, [&] { workload = harness.study.workload_at(point); });
}

/// Takes the cases of one point from their inputs to their last check.
class PointRun {
 public:
  PointRun(const Harness& harness, const PointPlan& plan, const TimeAllowed& allowed)
      : harness_(harness),
        plan_(plan),
        allowed_(allowed),
        sampler_(plan.cases, harness.fixed_repetitions()),
        watch_(harness.study, harness.machine) {
    cases_.reserve(plan.cases.size());
    for (const Case& entry : plan.cases) cases_.emplace_back(harness, entry);
  }

  PointResult run() {
    if (cases_left() > 0) {
      std::optional<NoTime> no_time = build_workload(harness_, plan_.point, workload_);
      if (no_time && plan_.point.measured && no_time->reason != Reason::wrong_answer) {
        no_time = {Reason::not_applicable, "the set-up does not take this size: " + no_time->cause};
      }
      for (TimedCase& each : cases_) {
        if (each.is_active() && no_time) each.rule_out(*no_time);
      }
    }
    if (workload_) {
      const bool only_checks =
          harness_.options.action == Options::Action::check || plan_.point.measured;
      if (!only_checks && !harness_.fixed_repetitions()) skip_by_forecast();
      for_each_in_time([&](TimedCase& each) { each.check_first_run(*workload_); });
      result_.work = workload_->least_work();
      if (only_checks) {
        for_each_in_time(std::mem_fn(&TimedCase::check_again));
        check_many_runs();
      } else {
        time_cases();
        time_again_if_one_has_sped_up();
      }
    }
    if (!result_.out_of_time) gather_outcomes();
    for (TimedCase& each : cases_) each.release();
    harness_.watchdog.rest();
    return result_;
  }

 private:
  [[nodiscard]] size_t cases_left() const {
    return std::count_if(cases_.begin(), cases_.end(), std::mem_fn(&TimedCase::is_active));
  }

  bool in_time() {
    result_.out_of_time |= since_start_.seconds() > allowed_.total_seconds;
    return !result_.out_of_time;
  }

  void for_each_in_time(const std::function<void(TimedCase&)>& step) {
    for (TimedCase& each : cases_) {
      if (each.is_active() && in_time()) step(each);
    }
  }

  /// A whole run of the baseline gives the number of passes, and a few give each case's pace.
  void skip_by_forecast() {
    const std::vector<Case>& cases = plan_.cases;
    const auto baseline = std::find_if(cases.begin(), cases.end(), [&](const Case& entry) {
      return entry.strategy.name == harness_.study.baseline;
    });
    if (!workload_->can_limit_passes() || baseline == cases.end()) return;
    // The pace of a case alone says little about its pace beside a neighbour.
    if (harness_.neighbour != nullptr) return;
    TimedCase& pilot = cases_[baseline - cases.begin()];
    pilot.check_first_run(*workload_);
    if (!pilot.is_active() || pilot.counters().count("passes") == 0 ||
        pilot.counters().at("first_run_us") < 1e6 * kLongRunSeconds)
      return;

    const double passes = pilot.counters().at("passes");
    std::vector<std::optional<double>> seconds;
    for (TimedCase& each : cases_) {
      const auto per_pass = in_time() ? each.seconds_per_pass(*workload_) : std::nullopt;
      seconds.push_back(per_pass ? std::optional(passes * *per_pass) : std::nullopt);
    }
    const auto reasons = reasons_to_skip(cases, seconds, harness_.study.baseline);
    for (size_t index = 0; index < cases.size(); ++index) {
      if (const auto& skip = reasons[index]) cases_[index].rule_out(*skip);
    }
  }

  void on_gpu(const std::function<void()>& probe) {
    harness_.watchdog.watch(harness_.study.name + plan_.point.label);
    if (harness_.machine.gpu) attempt(harness_, probe);
  }

  void time_cases() {
    TailLimits limits;
    on_gpu([&] { limits = TailLimits::probe(harness_.stream); });
    for_each_in_time([&](TimedCase& each) { each.calibrate(limits); });

    std::seed_seq seed(plan_.point.label.begin(), plan_.point.label.end());
    std::mt19937 random(seed);
    const Stopwatch sampling;
    // A case that fails its last check may have been the one that made the others losers.
    for (size_t left_before = 0; left_before != cases_left() && !result_.out_of_time;) {
      left_before = cases_left();
      for (auto due = next_round(sampling); !due.empty(); due = next_round(sampling)) {
        std::shuffle(due.begin(), due.end(), random);
        run_round(due);
      }
      for (TimedCase& each : cases_) {
        if (!each.last_run_was_checked() && !result_.out_of_time) each.check_again();
      }
      check_many_runs();
    }
    on_gpu([&] { result_.clock_mhz = probe_clock_mhz(); });
  }

  /// A driver or a compiler may adapt to code only after more runs than a loser's samples hold.
  void time_again_if_one_has_sped_up() {
    if (2 * since_start_.seconds() > allowed_.total_seconds) return;
    const size_t left_before = cases_left();
    const bool sped_up =
        std::any_of(cases_.begin(), cases_.end(), std::mem_fn(&TimedCase::has_sped_up));
    // One that fails in this probe may have made the others losers.
    if (!sped_up && cases_left() == left_before) return;
    for (TimedCase& each : cases_) each.forget_samples();
    sampler_ = Sampler(plan_.cases, harness_.fixed_repetitions());
    time_cases();
  }

  void check_many_runs() {
    if (result_.out_of_time || plan_.point.is_timed_again) return;
    few_checks_ =
        look_for_rare_slips(harness_.study, plan_, sampler_, cases_,
                            harness_.options.deadline_seconds, allowed_.sampling_seconds / 2);
  }

  std::vector<size_t> next_round(const Stopwatch& sampling) {
    watch_.look();
    Sampler::Histories histories;
    for (const TimedCase& each : cases_) histories.push_back(each.history());
    const bool hurried = sampling.seconds() > allowed_.sampling_seconds ||
                         since_start_.seconds() > allowed_.total_seconds;
    std::vector<size_t> due = sampler_.next_round(histories, hurried);
    if (!due.empty() && !in_time()) due.clear();
    return due;
  }

  // Each sample is a benchmark of its own. Google Benchmark's interleaving cannot be seeded, and
  // its repetitions crash when only some of them fail.
  void run_round(const std::vector<size_t>& due) {
    benchmark::ClearRegisteredBenchmarks();
    for (const size_t index : due) {
      TimedCase& each = cases_[index];
      const auto take_sample = [this, &each](benchmark::State& state) {
        each.sample([&] { return state.KeepRunning(); },
                    [&](double seconds) { state.SetIterationTime(seconds); });
        if (!each.is_active()) state.SkipWithError("ruled out");
        watch_.look();
      };
      // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns it.
      benchmark::RegisterBenchmark(each.name().c_str(), take_sample)
          ->UseManualTime()
          ->Iterations(each.runs_per_sample())
          ->Repetitions(1);
    }
    SilentReporter reporter;
    benchmark::RunSpecifiedBenchmarks(&reporter, ".");
  }

  void gather_outcomes() {
    if (workload_) {
      for (const auto& some :
           {watch_.seen(result_.clock_mhz), workload_->conditions(), few_checks_}) {
        result_.conditions.insert(result_.conditions.end(), some.begin(), some.end());
      }
    }
    for (size_t index = 0; index < cases_.size(); ++index) {
      Outcome& outcome = result_.outcomes.emplace_back(cases_[index].outcome());
      outcome.has_had_enough_checks = cases_[index].has_had_enough_checks();
      if (outcome.samples.empty()) continue;
      const auto spent = static_cast<std::ptrdiff_t>(sampler_.tuning_samples(index));
      outcome.samples.erase(outcome.samples.begin(), outcome.samples.begin() + spent);
      outcome.best_setting = plan_.cases[index].rivals_itself && sampler_.is_chosen(index);
      if (sampler_.is_chosen(index)) note_conditions(plan_.cases[index].strategy, outcome);
    }
  }

  void note_conditions(const Info& strategy, const Outcome& outcome) {
    if (!outcome.unfinished_cause.empty()) {
      result_.conditions.push_back(
          {"unfinished_work",
           text(strategy.name, " returns before its work is done, probably because ",
                outcome.unfinished_cause, "; its time includes a wait for that work")});
    }
    const auto& gpu = harness_.machine.gpu;
    if (!gpu || !result_.work || plan_.point.is_timed_again) return;
    const std::optional<Ceilings> ceilings = probe_ceilings();
    if (!ceilings) return;
    const double seconds = outcome.median_seconds();
    if (const auto condition = beyond_ceiling(strategy, seconds, *result_.work, *gpu, *ceilings)) {
      result_.conditions.push_back(*condition);
    }
  }

  const Harness& harness_;
  const PointPlan& plan_;
  TimeAllowed allowed_;
  Stopwatch since_start_;
  Sampler sampler_;
  ConditionWatch watch_;
  std::unique_ptr<WorkloadAtPoint> workload_;
  std::vector<TimedCase> cases_;
  std::vector<PointCondition> few_checks_;
  PointResult result_;
};

}  // namespace

double Outcome::median_seconds() const {
  std::vector<double> seconds;
  seconds.reserve(samples.size());
  for (const Sample& sample : samples) seconds.push_back(sample.seconds);
  return median_of(seconds).value;
}

// A price list has no loser, and a control run compares losers with their twins. A share of CPU
// time needs as many samples for a loser as for the winner.
std::optional<size_t> Harness::fixed_repetitions() const {
  const bool fixed = options.repetitions_fixed || options.control || study.baseline.empty() ||
                     study.compares_cpu_time;
  return fixed ? std::optional<size_t>(options.repetitions) : std::nullopt;
}

PointResult run_point(const Harness& harness, const PointPlan& plan, const TimeAllowed& allowed) {
  const GpuSharing sharing(harness, plan.point);
  return PointRun(sharing.harness(), plan, allowed).run();
}

}  // namespace stratbench::bench
