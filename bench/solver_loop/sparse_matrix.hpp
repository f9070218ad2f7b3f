// A symmetric sparse matrix on the host, and plain arithmetic with it that no strategy shares.
#pragma once

#include <cstddef>
#include <vector>

namespace stratbench::sparse {

inline constexpr size_t kMostRows = size_t{1} << 26U;

/// Both triangles, in compressed sparse row form. A row's columns ascend.
struct Matrix {
  std::vector<int> row_starts = {0};
  std::vector<int> columns;
  std::vector<double> values;
  std::vector<double> diagonal;

  [[nodiscard]] size_t rows() const { return diagonal.size(); }
};

/// The 5-point Poisson matrix of a square grid. If `unknowns` is no square, the last line is short.
Matrix poisson(size_t unknowns);

/// How well x solves A x = b, where b is all ones.
struct Quality {
  double residual;  ///< |b - A x| / |b|
  double energy;    ///< x A x / 2 - b x, which every pass of conjugate gradient lowers.
  /// The residual that one rounding of each product in A x can leave, on the same scale.
  double rounding;
};

Quality quality_of(const Matrix& matrix, const double* x);

/// x after that many passes of conjugate gradient, as the textbook has it.
std::vector<double> textbook_passes(const Matrix& matrix, size_t passes);

}  // namespace stratbench::sparse
