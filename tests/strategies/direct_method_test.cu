// The parts of event_loop's CPU rows, against plain ways of getting the same numbers.
#include <stratbench/bench/event_loop/logarithm.cuh>
#include <stratbench/event_loop/sum_tree.hpp>

#include <gtest/gtest.h>

#include <numeric>

namespace stratbench {
namespace {

TEST(Logarithm, IsWithinItsStatedError) {
  std::vector<double> arguments = {0x1p-53, 1 - 0x1p-53, 0.5, M_SQRT1_2,
                                   std::nextafter(M_SQRT1_2, 0)};
  for (int i = 0; i < 200000; ++i) {
    arguments.push_back(std::ldexp(gillespie::uniform_at(0, i, 0), i % 2 * -(i % 53)));
  }
  for (const double x : arguments) {
    const auto exact = static_cast<double>(-1 / std::log(static_cast<long double>(x)));
    ASSERT_NEAR(gillespie::minus_one_over_log(x), exact, 2e-15 * exact) << x;
  }
}

TEST(Uniform, IsTheOddMultipleOfTwoToTheMinus53ThatTheHashGives) {
  for (int step = 0; step < 1000; ++step) {
    const uint64_t bits =
        bench::SplitMix::at(bench::SplitMix::at(2024, 3), step * gillespie::kMostReactions + 5);
    ASSERT_EQ(gillespie::uniform_at(3, step, 5), static_cast<double>(bits >> 11U | 1U) * 0x1p-53);
  }
}

TEST(SumTree, FindsWhatARunningSumFinds) {
  bench::SplitMix random(1);
  for (const size_t size : {1, 7, 8, 9, 64, 65, 513, 5000}) {
    event_loop::SumTree tree(size);
    // Whole numbers add up exactly in any order.
    std::vector<double> weights(size);
    std::vector<double> running(size);
    for (int round = 0; round < 200; ++round) {
      std::vector<uint32_t> changed(random.below(40));
      for (uint32_t& index : changed) {
        index = random.below(size);
        weights[index] = static_cast<double>(random.below(3));
      }
      std::partial_sum(weights.begin(), weights.end(), running.begin());
      ASSERT_EQ(
          tree.update(changed.data(), changed.size(), [&](size_t index) { return weights[index]; }),
          running.back());
      if (running.back() == 0) continue;
      const auto target = static_cast<double>(random.below(static_cast<uint64_t>(running.back())));
      const size_t expected =
          std::upper_bound(running.begin(), running.end(), target) - running.begin();
      ASSERT_EQ(tree.find(target), expected) << size << " weights";
      ASSERT_GT(weights.at(tree.find(running.back())), 0) << "with a target that was rounded up";
    }
  }
}

TEST(SumTree, ForgetsAHugeWeightExactly) {
  event_loop::SumTree tree(100);
  const size_t indices[] = {90, 3};
  tree.update(indices, 2, [](size_t index) { return index == 3 ? 1e-20 : 1e20; });
  EXPECT_EQ(tree.update(indices, 1, [](size_t) { return 0.0; }), 1e-20);
}

}  // namespace
}  // namespace stratbench
