#include <stratbench/bench/harness/schedule/forecast.hpp>

#include <gtest/gtest.h>

namespace stratbench::bench {
namespace {

constexpr Info kUsual{"usual", ""};
constexpr Info kTuned{"tuned", "", needs::nothing, gives_up::nothing, block_knob()};
constexpr Info kSpinning{"spinning", "", needs::nothing, gives_up::idle_core};
constexpr Info kCpu{"cpu_one", ""};

/// Each case's reason, with a bar after it.
std::string skips(const std::vector<std::optional<double>>& seconds) {
  const std::vector<Case> cases = {
      {"", kUsual}, {"", kTuned, 128}, {"", kTuned, 256}, {"", kSpinning}, {"", kCpu}};
  std::string keys;
  for (const auto& skip : reasons_to_skip(cases, seconds, "usual")) {
    keys += std::string(skip ? skip->key() : "") + "|";
  }
  return keys;
}

TEST(Forecast, SkipsWhatIsSlowAndFarBehindButNeverTheBaseline) {
  EXPECT_EQ(skips({9, 0.1, 0.1, 2, 15}), "|||far_behind|far_behind|");
}

TEST(Forecast, KeepsWhatIsQuickOrClose) {
  EXPECT_EQ(skips({0.2, 0.001, 0.019, 0.25, 0.25}), "|||||");
  EXPECT_EQ(skips({5, 5, 5, 19, 19}), "|||||");
}

TEST(Forecast, KeepsWhatOnlyAStrategyThatGivesUpMoreCouldReplace) {
  EXPECT_EQ(skips({5, 5, 5, 0.01, 5}), "|||||");
}

TEST(Forecast, KeepsTheBestThatSuitsAnyProblem) {
  const std::vector<Case> cases = {{"", kCpu}, {"", for_problems_with("a trick", {"special", ""})}};
  EXPECT_FALSE(reasons_to_skip(cases, {5, 0.01}, "usual")[0].has_value());
}

TEST(Forecast, ALongRunIsTimedOnlyAtItsBestSetting) {
  EXPECT_EQ(skips({0.1, 0.11, 0.1, 0.1, 0.1}), "|slower_setting||||");
}

TEST(Forecast, ACaseWithoutOneIsNeitherSkippedNorAReasonToSkip) {
  EXPECT_EQ(skips({5, std::nullopt, 5, 5, std::nullopt}), "|||||");
}

}  // namespace
}  // namespace stratbench::bench
