#include <stratbench/bench/harness/schedule/median.hpp>
#include <stratbench/bench/harness/split_mix.hpp>

#include <gtest/gtest.h>

#include <numeric>

namespace stratbench::bench {
namespace {

TEST(Median, TheIntervalIsThatOfTheSignTest) {
  for (const auto& [count, rank] : {std::pair{6, 1}, {9, 2}, {12, 3}, {25, 8}, {100, 40}}) {
    std::vector<double> ranks(count);
    std::iota(ranks.rbegin(), ranks.rend(), 1);
    const Median median = median_of(ranks);
    EXPECT_EQ(median.value, (count + 1) / 2.0);
    EXPECT_EQ(median.low, rank);
    EXPECT_EQ(median.high, count + 1 - rank);
  }
}

TEST(Median, TheIntervalHoldsTheTrueMedian95TimesIn100) {
  SplitMix random(1);
  for (size_t count = 2; count < 50; ++count) {
    int held = 0;
    for (int trial = 0; trial < 10000; ++trial) {
      std::vector<double> samples(count);
      for (double& sample : samples) sample = random.between(9, 10) + random.between(0, 1);
      const Median median = median_of(samples);
      held += median.low <= 10 && 10 <= median.high;
    }
    EXPECT_GE(held, 9450) << count << " samples";
  }
}

}  // namespace
}  // namespace stratbench::bench
