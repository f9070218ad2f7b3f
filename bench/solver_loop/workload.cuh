// Owns a matrix and the vectors of its solve, and judges an answer by its true residual.
#pragma once

#include <stratbench/bench/harness/mirrored.hpp>
#include <stratbench/bench/solver_loop/matrix_market.hpp>
#include <stratbench/bench/solver_loop/pattern.cuh>
#include <stratbench/solver_loop/conjugate_gradient.cuh>

namespace stratbench::sparse {

class Workload : public solver_loop::SolverWorkload<solver_loop::ConjugateGradient, Workload> {
  static constexpr double kTolerance = 1e-8;

 public:
  explicit Workload(const bench::Point& point)
      : matrix_(point.input ? parse_matrix_market(*point.input) : poisson(point.count("unknowns"))),
        rows_(matrix_.rows()),
        fixed_passes_(point.count("passes")),
        row_starts_(matrix_.row_starts),
        columns_(matrix_.columns),
        values_(matrix_.values),
        diagonal_(matrix_.diagonal),
        b_(std::vector<double>(rows_, 1)),
        x_(rows_),
        p_(rows_),
        q_(rows_),
        z_(rows_) {
    if (fixed_passes_ == 0) return;
    // Later passes depend too much on rounding to be compared, but they can only lower the energy.
    const std::vector<double> x = textbook_passes(matrix_, std::min<size_t>(fixed_passes_, 20));
    textbook_energy_ = quality_of(matrix_, x.data()).energy;
  }

  solver_loop::Phased<solver_loop::ConjugateGradient> job(const Info& strategy) {
    const bench::Side side = bench::side_of(strategy);
    const solver_loop::CsrMatrix matrix{static_cast<int>(rows_), static_cast<int>(values_.size()),
                                        row_starts_.on(side), columns_.on(side), values_.on(side)};
    return {{matrix, diagonal_.on(side), b_.on(side), x_.on(side), p_.on(side), q_.on(side),
             z_.on(side), fixed_passes_ != 0 ? 0 : kTolerance},
            fixed_passes_ != 0 ? fixed_passes_ : std::clamp<size_t>(20 * rows_, 1000, 100'000)};
  }

  /// A resident kernel could keep any part on the chip, so only the arithmetic must repeat.
  bench::Work least_work() const {
    const auto passes = static_cast<double>(std::max<uint64_t>(passes_, 1));
    bench::Work work;
    work.units = passes * rows_;
    work.resident_bytes = 12.0 * values_.size() + 52.0 * rows_;
    work.device_bytes = 12.0 * values_.size() + 20.0 * rows_;
    work.double_flops = passes * (2.0 * values_.size() + 12.0 * rows_);
    return work;
  }

  template <class Strategy>
  void poison(Strategy&) {
    for (auto* vector : {&x_, &p_, &q_, &z_}) vector->poison(bench::side_of(Strategy::info));
    found_ = {};
  }

  template <class Strategy>
  void check(Strategy&) {
    x_.fetch(bench::side_of(Strategy::info));
    if (found_.state.broke_down) {
      throw std::runtime_error(bench::text("the solve broke down in pass ", found_.passes,
                                           ", so the matrix is not positive definite"));
    }
    const Quality quality = quality_of(matrix_, &x_[0]);
    fixed_passes_ != 0 ? check_fixed_passes(quality) : check_converged(quality);
    if (passes_ == 0) passes_ = found_.passes;
  }

  template <class Strategy>
  void solve(Strategy& strategy, cudaStream_t stream) {
    run(strategy, stream);
    check(strategy);
    print_solution(&x_[0], rows_);
  }

 private:
  /// The true residual drifts from the one that the solver carries along. Each pass adds a
  /// rounding, which is large for a stiff matrix. A wild x would widen its own limit, so that has a
  /// ceiling.
  double most_drift(const Quality& quality) const {
    const double of_rounding = 4 * quality.rounding * std::sqrt(found_.passes + 1.0);
    return 10 * kTolerance + std::min(1e-3, of_rounding);
  }

  void check_converged(const Quality& quality) const {
    if (!solver_loop::ConjugateGradient::done(found_.state)) {
      throw std::runtime_error(bench::text("the solve did not converge in ", found_.passes,
                                           " passes; its residual is ", quality.residual));
    }
    if (quality.residual <= most_drift(quality)) return;
    throw bench::WrongAnswer(bench::text("the true residual is ", quality.residual, " after ",
                                         found_.passes, " passes, and the limit is ",
                                         most_drift(quality)));
  }

  void check_fixed_passes(const Quality& quality) const {
    bench::expect_equal(found_.passes, fixed_passes_, "the number of passes");
    const double carried = std::sqrt(found_.state.r_dot_r / rows_);
    bench::expect_near(quality.residual, carried, most_drift(quality) * std::max(carried, 1.0),
                       "the true residual");
    // Energies are negative.
    if (quality.energy <= 0.99 * textbook_energy_) return;
    throw bench::WrongAnswer(bench::text("the energy is ", quality.energy,
                                         ", and the textbook's solver reaches ", textbook_energy_));
  }

  Matrix matrix_;
  size_t rows_;
  size_t fixed_passes_;
  bench::Mirrored<int> row_starts_;
  bench::Mirrored<int> columns_;
  bench::Mirrored<double> values_;
  bench::Mirrored<double> diagonal_;
  bench::Mirrored<double> b_;
  bench::Mirrored<double> x_;
  bench::Mirrored<double> p_;
  bench::Mirrored<double> q_;
  bench::Mirrored<double> z_;
  double textbook_energy_ = 0;
  uint64_t passes_ =
      0;  ///< The passes of the first right answer. Others differ by a few percent at most.
};

}  // namespace stratbench::sparse
