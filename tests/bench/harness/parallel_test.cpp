#include <stratbench/bench/harness/parallel.hpp>

#include <gtest/gtest.h>

#include <stdexcept>

namespace stratbench::bench {
namespace {

TEST(ParallelFor, VisitsEachItemOnceEvenInsideAnother) {
  for (const size_t rows : {0, 1, 2, 3, 67}) {
    std::vector<std::vector<int>> visits(rows, std::vector<int>(101));
    parallel_for(rows, 1, [&](size_t row) {
      parallel_for(visits[row].size(), 1, [&](size_t column) { ++visits[row][column]; });
    });
    EXPECT_EQ(visits, decltype(visits)(rows, std::vector<int>(101, 1)));
  }
}

TEST(ParallelFor, PassesOnAnErrorOnlyToItsOwnCall) {
  const auto fail_at_the_end = [](size_t item) {
    if (item == 99) throw std::runtime_error("wrong");
  };
  EXPECT_THROW(parallel_for(100, 1, fail_at_the_end), std::runtime_error);
  EXPECT_NO_THROW(parallel_for(99, 1, fail_at_the_end));
}

}  // namespace
}  // namespace stratbench::bench
