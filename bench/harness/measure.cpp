#include <stratbench/bench/harness/entrant.hpp>
#include <stratbench/bench/harness/errors.hpp>
#include <stratbench/bench/harness/forecast.hpp>
#include <stratbench/bench/harness/measure.hpp>
#include <stratbench/bench/harness/median.hpp>
#include <stratbench/bench/harness/stopwatch.hpp>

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

std::string build_arena(const Track& track, const Point& point, std::unique_ptr<Arena>& arena) {
  const std::string step = track.study.name + point.label;
  if (const auto died = track.options.failed.find(step); died != track.options.failed.end()) {
    return "failed: while making the inputs: " + died->second;
  }
  const double wanted = track.study.host_bytes ? track.study.host_bytes(point) : 0;
  if (wanted > free_host_bytes()) {
    return text("skipped: needs about ", std::ceil(wanted / 0x1p30), " GiB of free host memory");
  }
  track.watchdog.watch(step, 10);
  return attempt(track, [&] { arena = track.study.arena_at(point); });
}

/// Takes the cases of one point from their inputs to their last check.
class PointRun {
 public:
  PointRun(const Track& track, const Heat& heat, const TimeAllowed& allowed)
      : track_(track),
        heat_(heat),
        allowed_(allowed),
        sampler_(heat.cases, track.fixed_repetitions()),
        watch_(track.study, track.machine) {
    entrants_.reserve(heat.cases.size());
    for (const Case& entry : heat.cases) entrants_.emplace_back(track, entry);
  }

  HeatResult run() {
    if (racing() > 0) {
      const std::string error = build_arena(track_, heat_.point, arena_);
      for (Entrant& entrant : entrants_) {
        if (entrant.racing() && !arena_) entrant.rule_out(error);
      }
    }
    if (arena_) {
      if (track_.options.action != Options::Action::check && !track_.fixed_repetitions()) {
        skip_by_forecast();
      }
      for_each_in_time([&](Entrant& entrant) { entrant.qualify(*arena_); });
      result_.work = arena_->least_work();
      if (track_.options.action == Options::Action::check) {
        for_each_in_time(std::mem_fn(&Entrant::check_again));
      } else {
        time_cases();
      }
    }
    for (Entrant& entrant : entrants_) entrant.retire();
    if (!result_.out_of_time) gather_outcomes();
    track_.watchdog.rest();
    return result_;
  }

 private:
  [[nodiscard]] size_t racing() const {
    return std::count_if(entrants_.begin(), entrants_.end(), std::mem_fn(&Entrant::racing));
  }

  bool in_time() {
    result_.out_of_time |= since_start_.seconds() > allowed_.total_seconds;
    return !result_.out_of_time;
  }

  void for_each_in_time(const std::function<void(Entrant&)>& step) {
    for (Entrant& entrant : entrants_) {
      if (entrant.racing() && in_time()) step(entrant);
    }
  }

  /// A whole run of the baseline gives the number of passes, and a few give each case's pace.
  void skip_by_forecast() {
    const std::vector<Case>& cases = heat_.cases;
    const auto baseline = std::find_if(cases.begin(), cases.end(), [&](const Case& entry) {
      return entry.strategy.name == track_.study.baseline;
    });
    if (!arena_->can_limit_passes() || baseline == cases.end()) return;
    Entrant& pilot = entrants_[baseline - cases.begin()];
    pilot.qualify(*arena_);
    if (!pilot.racing() || pilot.counters().at("first_run_us") < 1e6 * kLongRunSeconds) return;

    const double passes = pilot.counters().at("passes");
    std::vector<std::optional<double>> seconds;
    for (Entrant& entrant : entrants_) {
      const auto per_pass = in_time() ? entrant.seconds_per_pass(*arena_) : std::nullopt;
      seconds.push_back(per_pass ? std::optional(passes * *per_pass) : std::nullopt);
    }
    const auto reasons = reasons_to_skip(cases, seconds, track_.study.baseline);
    for (size_t index = 0; index < cases.size(); ++index) {
      if (!reasons[index].empty()) entrants_[index].rule_out("skipped: " + reasons[index]);
    }
  }

  void on_gpu(const std::function<void()>& probe) {
    track_.watchdog.watch(track_.study.name + heat_.point.label);
    if (track_.machine.gpu) attempt(track_, probe);
  }

  void time_cases() {
    TailLimits limits;
    on_gpu([&] { limits = TailLimits::probe(track_.stream); });
    for_each_in_time([&](Entrant& entrant) { entrant.calibrate(limits); });

    std::seed_seq seed(heat_.point.label.begin(), heat_.point.label.end());
    std::mt19937 random(seed);
    const Stopwatch sampling;
    // A case that fails its last check may have been the one that made the others losers.
    for (size_t in_race = 0; in_race != racing() && !result_.out_of_time;) {
      in_race = racing();
      for (auto due = next_round(sampling); !due.empty(); due = next_round(sampling)) {
        std::shuffle(due.begin(), due.end(), random);
        run_round(due);
      }
      for (Entrant& entrant : entrants_) {
        if (!entrant.last_run_was_checked() && !result_.out_of_time) entrant.check_again();
      }
    }
    on_gpu([&] { result_.clock_mhz = probe_clock_mhz(); });
  }

  std::vector<size_t> next_round(const Stopwatch& sampling) {
    watch_.look();
    Sampler::Histories histories;
    for (const Entrant& entrant : entrants_) histories.push_back(entrant.history());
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
      Entrant& entrant = entrants_[index];
      const auto take_sample = [this, &entrant](benchmark::State& state) {
        entrant.sample([&] { return state.KeepRunning(); },
                       [&](double seconds) { state.SetIterationTime(seconds); });
        if (!entrant.racing()) state.SkipWithError("ruled out");
        watch_.look();
      };
      // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns it.
      benchmark::RegisterBenchmark(entrant.name().c_str(), take_sample)
          ->UseManualTime()
          ->Iterations(entrant.runs_per_sample())
          ->Repetitions(1);
    }
    SilentReporter reporter;
    benchmark::RunSpecifiedBenchmarks(&reporter, ".");
  }

  void gather_outcomes() {
    if (arena_) result_.conditions = watch_.seen(result_.clock_mhz);
    if (const std::string reason = arena_ ? arena_->why_unchecked() : ""; !reason.empty()) {
      result_.conditions.push_back({"unchecked", "the answers are unchecked, since " + reason});
    }
    for (size_t index = 0; index < entrants_.size(); ++index) {
      Outcome& outcome = result_.outcomes.emplace_back(entrants_[index].outcome());
      if (outcome.samples.empty()) continue;
      const auto spent = static_cast<std::ptrdiff_t>(sampler_.tuning_samples(index));
      outcome.samples.erase(outcome.samples.begin(), outcome.samples.begin() + spent);
      outcome.best_setting = heat_.cases[index].rivals_itself && sampler_.is_chosen(index);
      if (sampler_.is_chosen(index)) note_conditions(heat_.cases[index].strategy, outcome);
    }
  }

  void note_conditions(const Info& strategy, const Outcome& outcome) {
    if (!outcome.unfinished_cause.empty()) {
      result_.conditions.push_back(
          {"unfinished_work",
           text(strategy.name, " returns before its work is done, probably because ",
                outcome.unfinished_cause, "; its time includes a wait for that work")});
    }
    const auto& gpu = track_.machine.gpu;
    const std::optional<Ceilings> ceilings = gpu ? probe_ceilings() : std::nullopt;
    if (!gpu || !ceilings || !result_.work) return;
    const double seconds = outcome.median_seconds();
    if (const auto condition = beyond_ceiling(strategy, seconds, *result_.work, *gpu, *ceilings)) {
      result_.conditions.push_back(*condition);
    }
  }

  const Track& track_;
  const Heat& heat_;
  TimeAllowed allowed_;
  Stopwatch since_start_;
  Sampler sampler_;
  ConditionWatch watch_;
  std::unique_ptr<Arena> arena_;
  std::vector<Entrant> entrants_;
  HeatResult result_;
};

}  // namespace

double Outcome::median_seconds() const {
  std::vector<double> seconds;
  seconds.reserve(samples.size());
  for (const Sample& sample : samples) seconds.push_back(sample.seconds);
  return median_of(seconds).value;
}

// A price list has no loser, and a control run compares losers with their twins.
std::optional<size_t> Track::fixed_repetitions() const {
  const bool fixed = options.repetitions_fixed || options.control || study.baseline.empty();
  return fixed ? std::optional<size_t>(options.repetitions) : std::nullopt;
}

HeatResult run_heat(const Track& track, const Heat& heat, const TimeAllowed& allowed) {
  return PointRun(track, heat, allowed).run();
}

}  // namespace stratbench::bench
