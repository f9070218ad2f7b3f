#include <stratbench/bench/harness/forecast.hpp>

#include <gtest/gtest.h>

namespace stratbench::bench {
namespace {

constexpr Info kUsual{"usual", ""};
constexpr Info kTuned{"tuned", "", needs::nothing, gives_up::nothing, block_knob()};
constexpr Info kSpinning{"spinning", "", needs::nothing, gives_up::idle_core};
constexpr Info kCpu{"cpu_one", ""};

/// The start of each case's reason, with a bar after it.
std::string skips(const std::vector<std::optional<double>>& seconds) {
  const std::vector<Case> cases = {
      {"", kUsual}, {"", kTuned, 128}, {"", kTuned, 256}, {"", kSpinning}, {"", kCpu}};
  std::string joined;
  for (const std::string& reason : reasons_to_skip(cases, seconds, "usual")) {
    joined += reason.substr(0, reason.find_first_of(":0123456789")) + "|";
  }
  return joined;
}

TEST(Forecast, SkipsWhatIsSlowAndFarBehindButNeverTheBaseline) {
  EXPECT_EQ(skips({9, 0.1, 0.1, 2, 15}), "|||slow|slow|");
}

TEST(Forecast, KeepsWhatIsQuickOrClose) {
  EXPECT_EQ(skips({0.2, 0.001, 0.019, 0.25, 0.25}), "|||||");
  EXPECT_EQ(skips({5, 5, 5, 19, 19}), "|||||");
}

TEST(Forecast, KeepsWhatOnlyAStrategyThatGivesUpMoreCouldReplace) {
  EXPECT_EQ(skips({5, 5, 5, 0.01, 5}), "|||||");
}

TEST(Forecast, ALongRunIsTimedOnlyAtItsBestSetting) {
  EXPECT_EQ(skips({0.1, 0.11, 0.1, 0.1, 0.1}), "|a few passes showed block ||||");
}

TEST(Forecast, ACaseWithoutOneIsNeitherSkippedNorAReasonToSkip) {
  EXPECT_EQ(skips({5, std::nullopt, 5, 5, std::nullopt}), "|||||");
}

}  // namespace
}  // namespace stratbench::bench
