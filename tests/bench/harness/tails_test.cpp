// The real clock times a strategy on a pretend GPU, whose time is made up. The strategy is sound
// while it is calibrated, so only the tails of its samples can show what it does afterwards.
#include "made_up_clock.hpp"

#include <stratbench/bench/harness/clock/timed_case.hpp>

#include <gtest/gtest.h>

#include <algorithm>

using namespace stratbench::bench;

namespace {

/// Times are in nanoseconds.
struct Behaviour {
  int64_t synchronise = 2'000;  ///< What the first one after a run takes, even on an idle GPU.
  int64_t work_left = 0;
  int64_t in_one_run_of = 1;
  bool launches_start_unasked = true;
};

constexpr int64_t kRun = 500'000;

int64_t returned_at = 0;
int64_t work_left = 0;
Behaviour behaviour;

struct Pretended : StrategyInstance {
  void run(cudaStream_t) override {
    returned_at = made_up_clock::nanoseconds += kRun;
    work_left = ++runs % behaviour.in_one_run_of == 0 ? behaviour.work_left : 0;
  }
  void reset() override {}
  void poison() override {}
  void check() override {}
  Counters counters() override { return {}; }
  void solve(cudaStream_t) override {}

  int64_t runs = 0;
};

struct PretendedWorkload : WorkloadAtPoint {
  [[nodiscard]] Work least_work() const override { return {}; }
  [[nodiscard]] bool checks_every_run() const override { return false; }
  std::function<std::unique_ptr<StrategyInstance>()> prepare(const stratbench::Info&,
                                                             int) override {
    return [] { return std::make_unique<Pretended>(); };
  }
};

Outcome timed(const Behaviour& after_calibration, int runs_per_sample = 1) {
  const Study study;
  Options options;
  options.runs_per_sample = runs_per_sample;
  Machine machine;
  machine.gpu.emplace();
  Watchdog watchdog("", options.deadline_seconds, {});
  const Harness harness{study, options, machine, watchdog, nullptr};
  const Case entry{"pretended", {"pretended", ""}};
  PretendedWorkload workload;

  made_up_clock::nanoseconds_per_reading = 20;
  made_up_clock::is_kept = true;
  behaviour = {};
  TimedCase timed_case(harness, entry);
  timed_case.check_first_run(workload);
  timed_case.calibrate({4e-6, after_calibration.launches_start_unasked});
  behaviour = after_calibration;
  for (int sample = 0; sample < 9; ++sample) {
    int runs = 0;
    timed_case.sample([&] { return runs++ < runs_per_sample; }, [](double) {});
  }
  made_up_clock::is_kept = false;
  EXPECT_TRUE(timed_case.is_active());
  return timed_case.outcome();
}

TEST(Tails, ASlowSynchroniseIsNotTakenForWork) {
  for (const int64_t synchronise : {2'000, 20'000, 40'000, 400'000}) {
    const Outcome outcome = timed({synchronise});
    EXPECT_EQ(outcome.unfinished_cause, "") << synchronise;
    EXPECT_NEAR(outcome.median_seconds(), 1e-9 * kRun, 1e-6) << synchronise;
  }
}

TEST(Tails, WorkThatIsLeftIsTimed) {
  for (const int64_t work : {15'000, 100'000, 10'000'000}) {
    const Outcome outcome = timed({2'000, work});
    EXPECT_EQ(outcome.unfinished_cause, kOtherStreamCause) << work;
    EXPECT_GT(outcome.median_seconds(), 1e-9 * (kRun + work)) << work;
  }
}

TEST(Tails, WorkIsFoundBehindASlowSynchronise) {
  EXPECT_EQ(timed({40'000, 50'000}).unfinished_cause, kOtherStreamCause);
}

TEST(Tails, WorkIsFoundIfItStartsOnlyAtTheSynchronise) {
  EXPECT_EQ(timed({2'000, 100'000, 1, false}).unfinished_cause, kOtherStreamCause);
}

TEST(Tails, WorkIsFoundIfOnlySomeRunsLeaveIt) {
  for (int64_t period = 2; period <= 8; ++period) {
    EXPECT_EQ(timed({2'000, 400'000, period}, 8).unfinished_cause, kOtherStreamCause) << period;
  }
}

}  // namespace

// These take the place of the CUDA runtime's functions.
extern "C" cudaError_t cudaDeviceSynchronize() {
  int64_t& now = made_up_clock::nanoseconds;
  const int64_t start = behaviour.launches_start_unasked ? returned_at : now;
  now = std::max(now, start + work_left) + behaviour.synchronise;
  return cudaSuccess;
}

extern "C" cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attr, const void* /*func*/) {
  attr->ptxVersion = 90;
  return cudaSuccess;
}
