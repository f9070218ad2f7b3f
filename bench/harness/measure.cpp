#include <stratbench/bench/harness/entrant.hpp>
#include <stratbench/bench/harness/errors.hpp>
#include <stratbench/bench/harness/measure.hpp>

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <exception>
#include <random>

namespace stratbench::bench {
namespace {

/// A case that fails in its last round must lose its earlier rows too, so nothing is printed yet.
class SilentReporter : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& /*runs*/) override {}
};

void take_sample(benchmark::State& state, Entrant& entrant, bool last) {
  entrant.sample(
      last, [&] { return state.KeepRunning(); },
      [&](double seconds) { state.SetIterationTime(seconds); });
  if (!entrant.racing()) state.SkipWithError(entrant.outcome().error.c_str());
}

// Each sample is a benchmark of its own. Google Benchmark's interleaving cannot be seeded, and its
// repetitions crash when only some of them fail.
void run_rounds(std::vector<Entrant>& entrants, const std::string& seed_text) {
  std::seed_seq seed(seed_text.begin(), seed_text.end());
  std::mt19937 random(seed);
  std::vector<Entrant*> order;
  int rounds = 0;
  for (Entrant& entrant : entrants) {
    if (!entrant.racing()) continue;
    order.push_back(&entrant);
    rounds = std::max(rounds, entrant.repetitions());
  }
  if (order.empty()) return;

  benchmark::ClearRegisteredBenchmarks();
  // Counting down, so that the samples which are reported come from the same rounds for all.
  for (int left = rounds; left > 0; --left) {
    std::shuffle(order.begin(), order.end(), random);
    for (Entrant* entrant : order) {
      if (left > entrant->repetitions()) continue;
      // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns it.
      benchmark::RegisterBenchmark(
          entrant->outcome().name.c_str(),
          [=](benchmark::State& state) { take_sample(state, *entrant, left == 1); })
          ->UseManualTime()
          ->Iterations(entrant->runs_per_sample())
          ->Repetitions(1);
    }
  }
  SilentReporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter, ".");
}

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

}  // namespace

HeatResult run_heat(const Track& track, const Heat& heat) {
  HeatResult result;
  std::unique_ptr<Arena> arena;
  std::vector<Entrant> entrants;
  entrants.reserve(heat.cases.size());
  for (const Case& entry : heat.cases) entrants.emplace_back(track, entry);

  if (std::any_of(entrants.begin(), entrants.end(), std::mem_fn(&Entrant::racing))) {
    const std::string error = build_arena(track, heat.point, arena);
    for (Entrant& entrant : entrants) {
      if (entrant.racing() && !arena) entrant.rule_out(error);
    }
  }
  if (arena) {
    for (Entrant& entrant : entrants) entrant.qualify(*arena);
    result.work = arena->least_work();
    if (track.options.action == Options::Action::check) {
      for (Entrant& entrant : entrants) entrant.check_again();
    } else {
      for (Entrant& entrant : entrants) entrant.calibrate();
      run_rounds(entrants, heat.point.label);
      track.watchdog.watch(track.study.name + heat.point.label);
      if (track.machine.gpu) attempt(track, [&] { result.clock_mhz = probe_clock_mhz(); });
    }
  }
  for (Entrant& entrant : entrants) {
    entrant.retire();
    result.outcomes.push_back(entrant.outcome());
  }
  track.watchdog.rest();
  return result;
}

}  // namespace stratbench::bench
