// What the patterns' tests share.
#pragma once

#include <emulator.hpp>
#include <stratbench/core/strategy.hpp>

#include <gtest/gtest.h>

#include <string>

namespace emulator {

/// Holds a strategy as a template, so that one test can give it several problems.
template <template <class...> class Template>
struct Of {
  template <class Problem>
  using Strategy = Template<Problem>;
};

/// Names each test after its strategy.
template <class Problem>
struct StrategyNames {
  template <class Holder>
  static std::string GetName(int /*index*/) {
    return Holder::template Strategy<Problem>::info.name;
  }
};

/// Runs `test` in a few orders. --gtest_random_seed and --gtest_repeat with --gtest_shuffle give
/// others.
template <class Test>
void in_several_orders(Test test) {
  constexpr unsigned kOrders = 2;
  const unsigned first =
      testing::GTEST_FLAG(shuffle) ? testing::UnitTest::GetInstance()->random_seed() : 0;
  for (unsigned seed = kOrders * first; seed < kOrders * (first + 1); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    order().seed(seed);
    test();
  }
}

/// With `setting`, if the strategy has a knob.
template <class Strategy, class Job>
Strategy construct(const Job& job, [[maybe_unused]] int setting) {
  if constexpr (Strategy::info.knob.name != nullptr) {
    return Strategy(job, setting);
  } else {
    return Strategy(job);
  }
}

}  // namespace emulator
