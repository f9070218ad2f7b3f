#include <stratbench/bench/harness/parallel.hpp>
#include <stratbench/bench/solver_loop/sparse_matrix.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace stratbench::sparse {
namespace {

constexpr size_t kRowsOfAThread = 1U << 16U;

std::vector<double> times(const Matrix& matrix, const double* vector) {
  std::vector<double> product(matrix.rows());
  bench::parallel_for(matrix.rows(), kRowsOfAThread, [&](size_t row) {
    for (int k = matrix.row_starts[row]; k < matrix.row_starts[row + 1]; ++k) {
      product[row] += matrix.values[k] * vector[matrix.columns[k]];
    }
  });
  return product;
}

double dot(const std::vector<double>& first, const std::vector<double>& second) {
  return std::inner_product(first.begin(), first.end(), second.begin(), 0.0);
}

}  // namespace

Matrix poisson(size_t unknowns) {
  const auto width = static_cast<size_t>(std::ceil(std::sqrt(static_cast<double>(unknowns))));
  Matrix matrix;
  matrix.diagonal.assign(unknowns, 4);
  matrix.columns.reserve(5 * unknowns);
  matrix.values.reserve(5 * unknowns);
  const auto add = [&](size_t column, double value) {
    matrix.columns.push_back(static_cast<int>(column));
    matrix.values.push_back(value);
  };
  for (size_t row = 0; row < unknowns; ++row) {
    if (row >= width) add(row - width, -1);
    if (row % width != 0) add(row - 1, -1);
    add(row, 4);
    if ((row + 1) % width != 0 && row + 1 < unknowns) add(row + 1, -1);
    if (row + width < unknowns) add(row + width, -1);
    matrix.row_starts.push_back(static_cast<int>(matrix.columns.size()));
  }
  return matrix;
}

Quality quality_of(const Matrix& matrix, const double* x) {
  struct Sums {
    double squares = 0;
    double energy = 0;
    double magnitudes = 0;
  };
  std::vector<Sums> parts(matrix.rows() / kRowsOfAThread + 1);
  bench::parallel_for(parts.size(), 1, [&](size_t part) {
    Sums sums;
    const size_t end = std::min(matrix.rows(), (part + 1) * kRowsOfAThread);
    for (size_t row = part * kRowsOfAThread; row < end; ++row) {
      double product = 0;
      double magnitude = 0;
      for (int k = matrix.row_starts[row]; k < matrix.row_starts[row + 1]; ++k) {
        product += matrix.values[k] * x[matrix.columns[k]];
        magnitude += std::abs(matrix.values[k] * x[matrix.columns[k]]);
      }
      sums.squares += (1 - product) * (1 - product);
      sums.energy += x[row] * (product / 2 - 1);
      sums.magnitudes += magnitude * magnitude;
    }
    parts[part] = sums;
  });
  const auto total = [&](double Sums::* member) {
    return std::accumulate(parts.begin(), parts.end(), 0.0,
                           [&](double sum, const Sums& part) { return sum + part.*member; });
  };
  const auto rows = static_cast<double>(matrix.rows());
  return {std::sqrt(total(&Sums::squares) / rows), total(&Sums::energy),
          0x1p-53 * std::sqrt(total(&Sums::magnitudes) / rows)};
}

std::vector<double> textbook_passes(const Matrix& matrix, size_t passes) {
  const size_t rows = matrix.rows();
  std::vector<double> x(rows);
  std::vector<double> r(rows, 1);
  std::vector<double> z(rows);
  std::vector<double> p(rows);
  double last_r_dot_z = 1;
  for (size_t pass = 0; pass < passes; ++pass) {
    for (size_t i = 0; i < rows; ++i) z[i] = r[i] / matrix.diagonal[i];
    const double r_dot_z = dot(r, z);
    for (size_t i = 0; i < rows; ++i) p[i] = z[i] + r_dot_z / last_r_dot_z * p[i];
    const std::vector<double> q = times(matrix, p.data());
    const double curvature = dot(p, q);
    if (!(curvature > 0)) break;
    for (size_t i = 0; i < rows; ++i) {
      x[i] += r_dot_z / curvature * p[i];
      r[i] -= r_dot_z / curvature * q[i];
    }
    last_r_dot_z = r_dot_z;
  }
  return x;
}

}  // namespace stratbench::sparse
