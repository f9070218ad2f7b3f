// Conjugate gradient with one sum over the rows in each pass, where the textbook has two.
//
// The textbook needs p.q to take its step, and only then can it sum the new residual, from which
// beta follows. But the new residual is r - alpha q, so its square can be predicted from sums that
// are known before the step. The prediction serves only for beta. The next pass sums the residual
// itself, so errors do not pile up. Chen and Carson call this "predict and recompute".
//
// x and r still take the same steps, so the residual that ends the loop is as true as the
// textbook's. A poor beta can cost passes, but cannot give a wrong x.
#pragma once

#include <stratbench/core/quotient.cuh>
#include <stratbench/solver_loop/conjugate_gradient.cuh>
#include <stratbench/solver_loop/phased.cuh>

#include <cmath>

namespace stratbench::solver_loop {

/// All that a pass sums, where q = A p, z = r / D and w = q / D.
struct PassSums {
  double p_dot_q;
  double q_dot_w;
  /// In exact arithmetic this is p.q. Taking it for that can double the passes of a stiff matrix.
  double q_dot_z;
  double r_dot_z;
  double r_dot_r;

  __host__ __device__ PassSums operator+(const PassSums& other) const {
    return {p_dot_q + other.p_dot_q, q_dot_w + other.q_dot_w, q_dot_z + other.q_dot_z,
            r_dot_z + other.r_dot_z, r_dot_r + other.r_dot_r};
  }
};

/// The state of the residual that was summed, with the alpha and beta of the step that comes next.
__host__ __device__ inline ConjugateGradient::State next_step(const PassSums& sums, double goal) {
  const double inverse = sums.p_dot_q > 1e-300 ? quotient(1.0, sums.p_dot_q) : 0;
  const double alpha = sums.r_dot_z * inverse;
  const double beta = 1 + (alpha * sums.q_dot_w - 2 * sums.q_dot_z) * inverse;
  // A smaller beta is mostly the rounding of that sum, so the directions start afresh.
  const bool is_sound = inverse > 0 && beta > 1e-12;
  const bool broke_down =
      !(sums.r_dot_r <= goal) && ConjugateGradient::breaks_down(sums.p_dot_q, sums.r_dot_r);
  return {sums.r_dot_z, sums.r_dot_r, goal, alpha, is_sound ? beta : 0, broke_down};
}

/// That recurrence as a problem of solver_loop with one phase. A row cannot wait for the new p of
/// other rows, so it works that out itself from their old values.
struct SingleReduction {
  static constexpr int kPhases = 1;
  static constexpr size_t kScratchVectors = 6;

  struct State : ConjugateGradient::State {
    int side;  ///< A pass reads z, w and p on this side of the scratch, and writes the other.
  };
  using Sum = PassSums;

  ConjugateGradient system;
  double* scratch;

  [[nodiscard]] size_t size() const { return system.size(); }
  static State start() { return {}; }

  __host__ __device__ Sum term(Prologue /*phase*/, size_t i, const State& /*state*/) const {
    const FirstDirection p{system.b, system.diagonal};
    system.solution[i] = 0;
    return multiply(i, p[i], p, 0);
  }

  [[nodiscard]] __host__ __device__ State update(Prologue /*phase*/, State /*state*/,
                                                 Sum sum) const {
    return {next_step(sum, system.goal_from(sum.r_dot_r)), 0};
  }

  __host__ __device__ Sum term(Phase<0> /*phase*/, size_t i, const State& state) const {
    const NextDirection p{on_side(state.side), state.alpha, state.beta};
    system.solution[i] += state.alpha * p.old.p[i];
    return multiply(i, p.z(i), p, 1 - state.side);
  }

  __host__ __device__ static State update(Phase<0> /*phase*/, State state, Sum sum) {
    return {next_step(sum, state.goal), 1 - state.side};
  }

  __host__ __device__ static bool done(const State& state) {
    return ConjugateGradient::done(state);
  }

 private:
  struct Vectors {
    double* z;
    double* w;
    double* p;
  };

  struct FirstDirection {
    const double* b;
    const double* diagonal;

    __host__ __device__ double operator[](size_t i) const { return b[i] / diagonal[i]; }
  };

  /// Every row that needs an element must get the same bits, so the roundings are spelt out.
  struct NextDirection {
    Vectors old;
    double alpha;
    double beta;

    [[nodiscard]] __host__ __device__ double z(size_t i) const {
      return std::fma(-alpha, old.w[i], old.z[i]);
    }
    __host__ __device__ double operator[](size_t i) const { return std::fma(beta, old.p[i], z(i)); }
  };

  [[nodiscard]] __host__ __device__ Vectors on_side(int side) const {
    const size_t rows = system.matrix.rows;
    double* const first = scratch + 3 * rows * side;
    return {first, first + rows, first + 2 * rows};
  }

  template <class Direction>
  [[nodiscard]] __host__ __device__ Sum multiply(size_t i, double z, const Direction& direction,
                                                 int side) const {
    const double d = read_only(system.diagonal + i);
    const double p = direction[i];
    const double q = system.matrix.row_times(i, direction);
    const double r = d * z;
    const double w = q / d;
    const Vectors next = on_side(side);
    next.z[i] = z;
    next.w[i] = w;
    next.p[i] = p;
    return {p * q, q * w, q * z, r * z, r * r};
  }
};

/// Lets one of the pattern's strategies solve a ConjugateGradient as a SingleReduction.
template <template <class> class Strategy>
class WithSingleReduction {
 public:
  explicit WithSingleReduction(const Phased<ConjugateGradient>& loop,
                               int setting = Strategy<SingleReduction>::info.knob.preset)
      : scratch_(SingleReduction::kScratchVectors * loop.size()),
        strategy_(rearranged(loop), setting) {}

  Progress<ConjugateGradient> run(cudaStream_t stream) {
    const Progress<SingleReduction> last = strategy_.run(stream);
    return {static_cast<const ConjugateGradient::State&>(last.state), last.passes, last.phase};
  }

  void rebind(const Phased<ConjugateGradient>& loop) { strategy_.rebind(rearranged(loop)); }

 protected:
  Strategy<SingleReduction>& strategy() { return strategy_; }

 private:
  [[nodiscard]] Phased<SingleReduction> rearranged(const Phased<ConjugateGradient>& loop) const {
    return {{loop.problem, scratch_.data()}, loop.most_passes};
  }

  DeviceBuffer<double> scratch_;
  Strategy<SingleReduction> strategy_;
};

}  // namespace stratbench::solver_loop
