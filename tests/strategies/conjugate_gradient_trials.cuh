// The trials of the strategies that are particular to conjugate gradient, for the GPU and for the
// emulator.
#pragma once

#include <stratbench/solver_loop/one_exchange_cluster.cuh>
#include <stratbench/solver_loop/one_exchange_grid.cuh>
#include <stratbench/solver_loop/single_reduction_graph.cuh>
#include <stratbench/solver_loop/single_reduction_grid.cuh>

#include <cmath>
#include <vector>

#include "shipping.cuh"

namespace stratbench::shipping {

/// A symmetric matrix in which each row is linked to a few random ones within a band.
struct Mesh {
  int rows;
  int band;
  int most_links;
  int hub_links = 0;  ///< The middle row is also linked to this many, from anywhere.

  /// Columns come in no order, and some are repeated.
  [[nodiscard]] std::vector<std::vector<int>> columns() const {
    std::vector<std::vector<int>> of_row(rows);
    const auto link = [&](int a, int b) {
      if (a == b || b >= rows) return;
      of_row[a].push_back(b);
      of_row[b].push_back(a);
    };
    for (int row = 0; row < rows; ++row) {
      of_row[row].push_back(row);
      for (int k = static_cast<int>(noise(1, row) % most_links); k >= 0; --k) {
        link(row, row + 1 + static_cast<int>(noise(2 + k, row) % band));
      }
    }
    for (int k = 0; k < hub_links; ++k) link(rows / 2, static_cast<int>(noise(0, k) % rows));
    return of_row;
  }
};

/// A solve of so many passes, or to the tolerance if that is 0. Every `prepare` changes the values.
class SolveTrial : public Trial {
  static constexpr double kTolerance = 1e-6;

 public:
  SolveTrial(const Mesh& mesh, uint64_t passes) : rows_(mesh.rows), passes_(passes) {
    for (const std::vector<int>& of_row : mesh.columns()) {
      columns_.insert(columns_.end(), of_row.begin(), of_row.end());
      row_starts_.push_back(static_cast<int>(columns_.size()));
    }
    row_starts_on_device_ = DeviceBuffer<int>::copy_of(row_starts_);
    columns_on_device_ = DeviceBuffer<int>::copy_of(columns_);
    values_ = array<double>(columns_.size());
    vectors_ = array<double>(6 * rows_);
  }

  [[nodiscard]] solver_loop::Phased<solver_loop::ConjugateGradient> job() const {
    const auto vector = [&](int number) { return vectors_.device + number * rows_; };
    const solver_loop::CsrMatrix matrix{static_cast<int>(rows_), static_cast<int>(columns_.size()),
                                        row_starts_on_device_.data(), columns_on_device_.data(),
                                        values_.device};
    return {{matrix, vector(0), vector(1), vector(2), vector(3), vector(4), vector(5),
             passes_ == 0 ? kTolerance : 0},
            passes_ == 0 ? 1000 : passes_};
  }

  /// The rows' scales differ widely, so that the scaled residual is not the true one.
  void prepare(uint64_t seed) {
    const auto unit = [&](uint64_t index) { return (noise(seed, index) % 1000 + 1) / 1000.0; };
    const auto scale = [&](size_t row) { return std::pow(30, unit(row)); };
    for (size_t row = 0; row < rows_; ++row) {
      double links = 0;
      for (int k = row_starts_[row]; k < row_starts_[row + 1]; ++k) {
        const size_t column = columns_[k];
        const double link = column == row ? 0 : unit(row * column + row + column);
        values_.host[k] = -link * (scale(row) * scale(column));
        links += link;
      }
      diagonal()[row] = (2 * links + 0.01) * scale(row) * scale(row);
      values_.host[position_of(row, row)] = diagonal()[row];
      b()[row] = unit(rows_ + row) - 0.3;
    }
    std::fill_n(x(), 4 * rows_, NAN);
    last_[0] = {};
  }

  template <class Strategy>
  void run(Strategy& strategy, cudaStream_t stream) {
    last_[0] = strategy.run(stream).state;
  }

  template <class Strategy>
  void enqueue(Strategy& strategy, cudaStream_t stream) {
    copy_async<State>(last_.data(), &strategy.enqueue(stream)->state, 1, stream);
  }

  void expect_right() const {
    const std::vector<double> rhs(b(), b() + rows_);
    std::vector<double> residual = times(x());
    for (size_t i = 0; i < rows_; ++i) residual[i] -= rhs[i];
    const double norm = std::sqrt(dot(residual, residual));
    const double norm_of_b = std::sqrt(dot(rhs, rhs));
    EXPECT_FALSE(last().broke_down);
    EXPECT_NEAR(std::sqrt(last().r_dot_r), norm, 1e-11 * norm_of_b);
    if (passes_ == 0) {
      EXPECT_LE(norm, 1.001 * kTolerance * norm_of_b);
      return;
    }
    const std::vector<double> expected = textbook(std::min<uint64_t>(passes_, 100));
    for (size_t i = 0; i < rows_; ++i) {
      ASSERT_NEAR(x()[i], expected[i], 1e-9 * (1 + std::abs(expected[i]))) << i;
    }
  }

  using State = solver_loop::ConjugateGradient::State;
  [[nodiscard]] const State& last() const { return last_[0]; }
  [[nodiscard]] double* diagonal() const { return vectors_.host; }

  /// Puts a far column in the place of the first row's last one.
  void move_an_entry() {
    columns_[row_starts_[1] - 1] = static_cast<int>(rows_ - 1);
    columns_on_device_.assign(columns_.data());
  }

  /// Gives the first two rows a link that is stronger than their diagonals.
  void make_indefinite() const {
    const int other = columns_[1];
    const double link = -50 * std::sqrt(diagonal()[0] * diagonal()[other]);
    values_.host[position_of(0, other)] = values_.host[position_of(other, 0)] = link;
  }

 private:
  [[nodiscard]] double* b() const { return vectors_.host + rows_; }
  [[nodiscard]] double* x() const { return vectors_.host + 2 * rows_; }

  [[nodiscard]] size_t position_of(size_t row, size_t column) const {
    return std::find(columns_.begin() + row_starts_[row], columns_.end(), column) -
           columns_.begin();
  }

  static double dot(const std::vector<double>& first, const std::vector<double>& second) {
    return std::inner_product(first.begin(), first.end(), second.begin(), 0.0);
  }

  [[nodiscard]] std::vector<double> times(const double* vector) const {
    std::vector<double> product(rows_);
    for (size_t row = 0; row < rows_; ++row) {
      for (int k = row_starts_[row]; k < row_starts_[row + 1]; ++k) {
        product[row] += values_.host[k] * vector[columns_[k]];
      }
    }
    return product;
  }

  [[nodiscard]] std::vector<double> textbook(uint64_t passes) const {
    std::vector<double> solution(rows_);
    std::vector<double> r(b(), b() + rows_);
    std::vector<double> z(rows_);
    std::vector<double> p(rows_);
    double last_r_dot_z = 1;
    for (uint64_t pass = 0; pass < passes; ++pass) {
      for (size_t i = 0; i < rows_; ++i) z[i] = r[i] / diagonal()[i];
      const double r_dot_z = dot(r, z);
      if (r_dot_z < 1e-100) break;
      for (size_t i = 0; i < rows_; ++i) p[i] = z[i] + r_dot_z / last_r_dot_z * p[i];
      const std::vector<double> q = times(p.data());
      const double alpha = r_dot_z / dot(p, q);
      for (size_t i = 0; i < rows_; ++i) {
        solution[i] += alpha * p[i];
        r[i] -= alpha * q[i];
      }
      last_r_dot_z = r_dot_z;
    }
    return solution;
  }

  size_t rows_;
  uint64_t passes_;
  std::vector<int> row_starts_ = {0};
  std::vector<int> columns_;
  DeviceBuffer<int> row_starts_on_device_;
  DeviceBuffer<int> columns_on_device_;
  Both<double> values_{};
  Both<double> vectors_{};  ///< The diagonal, b, x and the three of scratch.
  PinnedBuffer<State> last_{1};
};

/// Solves what `trial` has prepared, once.
template <class Strategy>
void solve_once(Strategy& strategy, SolveTrial& trial) {
  const Stream stream;
  trial.copy_arrays(true, stream);
  trial.run(strategy, stream);
  trial.copy_arrays(false, stream);
  wait(stream);
}

template <class Strategy>
void expect_solved(const Mesh& mesh, uint64_t passes, int setting = Strategy::info.knob.preset) {
  SCOPED_TRACE(std::to_string(mesh.rows) + " rows, " + std::to_string(passes) + " passes");
  SolveTrial trial(mesh, passes);
  Strategy strategy(trial.job(), setting);
  trial.prepare(mesh.rows);
  solve_once(strategy, trial);
  trial.expect_right();
}

template <class Strategy>
void expect_a_breakdown_to_be_reported() {
  SolveTrial trial({300, 5, 2}, 0);
  Strategy strategy(trial.job());
  trial.prepare(1);
  trial.make_indefinite();
  solve_once(strategy, trial);
  EXPECT_TRUE(trial.last().broke_down);
}

template <class Strategy>
void expect_a_stale_plan_to_be_refused() {
  const Stream stream;
  SolveTrial trial({600, 5, 2}, 0);
  Strategy strategy(trial.job());
  const auto expect_refusal = [&] {
    EXPECT_THROW(solve_once(strategy, trial), std::invalid_argument);
    trial.enqueue(strategy, stream);
    wait(stream);
    EXPECT_TRUE(trial.last().broke_down);
  };
  trial.prepare(1);
  trial.diagonal()[599] *= 2;
  expect_refusal();
  trial.prepare(1);
  trial.move_an_entry();
  expect_refusal();
}

}  // namespace stratbench::shipping
