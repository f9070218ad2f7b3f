#include <stratbench/bench/harness/machine/conditions.hpp>

#include <gtest/gtest.h>

namespace stratbench::bench {
namespace {

/// On a GPU with 50 MB of L2, 1,000 GB/s of memory and a link of 10 GB/s.
std::string complaint(const Work& work, double seconds, const Info& strategy = {"mine", ""}) {
  Gpu gpu;
  gpu.l2_bytes = 50'000'000;
  const auto condition = beyond_ceiling(strategy, seconds, work, gpu, {0, 1e12, 1e10, 1e10, 1, 1});
  return condition ? condition->message : "";
}

TEST(BeyondCeiling, L2ExplainsOnlyTheShareThatItHolds) {
  EXPECT_EQ(complaint({1, 40e6, 1e9}, 1e-6), "");
  EXPECT_EQ(complaint({1, 100e6, 1e9}, 0.5e-3), "");
  EXPECT_NE(complaint({1, 100e6, 1e9}, 0.3e-3).find("mine is quicker than device memory"),
            std::string::npos);
  EXPECT_NE(complaint({1, 1e9, 1e9}, 0.5e-3), "");
}

TEST(BeyondCeiling, L2DoesNotExplainTheLink) {
  EXPECT_EQ(complaint({1, 1e6, 0, 1e6}, 0.9e-4), "");
  EXPECT_NE(complaint({1, 1e6, 0, 1e6}, 0.5e-4).find("the link"), std::string::npos);
  EXPECT_NE(complaint({1, 1e6, 0, 0, 1e6}, 0.5e-4), "");
  EXPECT_EQ(complaint({1, 1e6, 0, 1e6}, 0.5e-4, {"cpu_mine", ""}), "");
}

TEST(ConditionWatch, ALowClockIsThrottling) {
  const Study study;
  Machine machine;
  machine.gpu.emplace().peak_clock_mhz = 2000;
  const ConditionWatch watch(study, machine);
  EXPECT_EQ(watch.seen(1600).size(), watch.seen(1900).size() + 1);
  EXPECT_EQ(watch.seen(1600).back().kind, "throttled");
}

}  // namespace
}  // namespace stratbench::bench
