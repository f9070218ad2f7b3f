// The recurrence with one sum in each pass, on stiff matrices, against the textbook's.
#include <stratbench/bench/harness/split_mix.hpp>
#include <stratbench/bench/solver_loop/sparse_matrix.hpp>
#include <stratbench/solver_loop/cpu_single.cuh>
#include <stratbench/solver_loop/single_reduction.cuh>

#include <gtest/gtest.h>

namespace stratbench::solver_loop {
namespace {

/// A chain that is tied to a wall. Its stiffnesses span that many powers of ten.
sparse::Matrix springs(int rows, int decades, uint64_t seed) {
  bench::SplitMix random(seed);
  sparse::Matrix matrix;
  double left = 1;
  for (int row = 0; row < rows; ++row) {
    const double right = row + 1 < rows ? std::pow(10, random.between(0, decades)) : 0;
    matrix.diagonal.push_back(left + right);
    for (const auto& [column, value] :
         {std::pair{row - 1, -left}, {row, left + right}, {row + 1, -right}}) {
      if (column < 0 || column == rows) continue;
      matrix.columns.push_back(column);
      matrix.values.push_back(value);
    }
    matrix.row_starts.push_back(static_cast<int>(matrix.columns.size()));
    left = right;
  }
  return matrix;
}

struct Solved {
  Progress<SingleReduction> last;
  double true_residual;
};

Solved solve(const sparse::Matrix& matrix, double tolerance, uint64_t most_passes) {
  const int rows = static_cast<int>(matrix.rows());
  const std::vector<double> b(rows, 1);
  std::vector<double> x(rows);
  std::vector<double> scratch(SingleReduction::kScratchVectors * rows);
  const CsrMatrix view{rows, matrix.row_starts.back(), matrix.row_starts.data(),
                       matrix.columns.data(), matrix.values.data()};
  const ConjugateGradient system{
      view, matrix.diagonal.data(), b.data(), x.data(), nullptr, nullptr, nullptr, tolerance};
  const auto last = CpuSingle<SingleReduction>({{system, scratch.data()}, most_passes}).run();
  return {last, sparse::quality_of(matrix, x.data()).residual};
}

/// Rounding moves either count by a third, so only their sums over many matrices are compared.
TEST(SingleReduction, TakesAsManyPassesOnStiffMatricesAsTheTextbook) {
  constexpr double kTolerance = 1e-5;
  uint64_t ours = 0;
  uint64_t textbook = 0;
  for (int seed = 0; seed < 24; ++seed) {
    const sparse::Matrix matrix = springs(20 + 2 * seed, 4 + seed % 3, seed);
    const Solved solved = solve(matrix, kTolerance, 100'000);
    EXPECT_LE(solved.true_residual, 1.1 * kTolerance) << "seed " << seed;
    ours += solved.last.passes;
    size_t passes = 1;
    while (sparse::quality_of(matrix, sparse::textbook_passes(matrix, passes).data()).residual >
           kTolerance) {
      ++passes;
    }
    textbook += passes;
  }
  EXPECT_LE(ours, textbook * 11 / 10);
}

TEST(SingleReduction, KeepsItsAnswerLongAfterItHasConverged) {
  for (int seed = 0; seed < 100; ++seed) {
    const Solved solved = solve(springs(1 + seed % 5, seed % 3, seed), 0, 1500);
    EXPECT_EQ(solved.last.passes, 1500) << "seed " << seed;
    EXPECT_LT(solved.true_residual, 1e-12) << "seed " << seed;
  }
}

}  // namespace
}  // namespace stratbench::solver_loop
