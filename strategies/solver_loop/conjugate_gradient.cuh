// Conjugate gradient with the diagonal D as its preconditioner, as a problem of solver_loop. It
// solves A x = b from x = 0, where A is symmetric and positive definite.
//
// The textbook multiplies A by the new direction p = z + beta p. That takes a barrier of its own,
// as a row reads other rows' p. But A p = A z + beta A p, and z is ready a phase earlier. So a pass
// has two phases and not three, and no row reads another's x, p or q. The residual is D z, and is
// not stored.
#pragma once

#include <stratbench/solver_loop/problem.cuh>

namespace stratbench::solver_loop {

/// For an array that no kernel of the loop writes, so that its loads may overtake the stores.
template <class T>
__host__ __device__ T read_only(const T* address) {
#ifdef __CUDA_ARCH__
  return __ldg(address);
#else
  return *address;
#endif
}

/// A view of a square matrix in compressed sparse row form.
struct CsrMatrix {
  int rows;
  int entries;
  const int* row_starts;
  const int* columns;
  const double* values;

  /// `vector` is anything that can be indexed.
  template <class Vector>
  [[nodiscard]] __host__ __device__ double row_times(size_t row, const Vector& vector) const {
    const int end = read_only(row_starts + row + 1);
    int k = read_only(row_starts + row);
    double sum = 0;
#ifdef __CUDA_ARCH__
    // A plain loop would wait for memory twice at each entry. These loads are in flight together.
    constexpr int kAtOnce = 6;
#pragma unroll 1
    for (; k < end; k += kAtOnce) {
      double value[kAtOnce];
      int column[kAtOnce];
#pragma unroll
      for (int j = 0; j < kAtOnce; ++j) {
        value[j] = k + j < end ? read_only(values + k + j) : 0;
        column[j] = k + j < end ? read_only(columns + k + j) : static_cast<int>(row);
      }
#pragma unroll
      for (int j = 0; j < kAtOnce; ++j) sum += value[j] * vector[column[j]];
    }
#else
    for (; k < end; ++k) sum += values[k] * vector[columns[k]];
#endif
    return sum;
  }
};

struct ConjugateGradient {
  static constexpr int kPhases = 2;

  struct State {
    double r_dot_z;
    double r_dot_r;
    double goal;  ///< For r_dot_r.
    double alpha;
    double beta;
    bool broke_down;  ///< A direction had no positive curvature, so A is not positive definite.
  };

  struct Sum {
    double dot;
    double r_dot_r;

    __host__ __device__ Sum operator+(const Sum& other) const {
      return {dot + other.dot, r_dot_r + other.r_dot_r};
    }
  };

  CsrMatrix matrix;
  const double* diagonal;
  const double* b;
  double* solution;
  double* direction;  ///< This and the next two are scratch, of one value for each row.
  double* product;
  double* z;
  double tolerance;  ///< For the residual, relative to b. With 0, only a limit on passes ends it.

  [[nodiscard]] size_t size() const { return matrix.rows; }
  static State start() { return {}; }

  [[nodiscard]] __host__ __device__ PrivateVectors<double, 3> private_vectors() const {
    return {{solution, direction, product}};
  }

  __host__ __device__ Sum term(Prologue /*phase*/, size_t i, const State& /*state*/, double& x,
                               double& p, double& q) const {
    x = p = q = 0;
    z[i] = b[i] / diagonal[i];
    return {b[i] * z[i], b[i] * b[i]};
  }

  [[nodiscard]] __host__ __device__ State update(Prologue /*phase*/, State /*state*/,
                                                 Sum sum) const {
    return {sum.dot, sum.r_dot_r, goal_from(sum.r_dot_r), 0, 0, false};
  }

  __host__ __device__ Sum term(Phase<0> /*phase*/, size_t i, const State& state, double& /*x*/,
                               double& p, double& q) const {
    const double new_p = z[i] + state.beta * p;
    const double new_q = state.beta * q + matrix.row_times(i, z);
    p = new_p;
    q = new_q;
    return {new_p * new_q, 0};
  }

  __host__ __device__ static State update(Phase<0> /*phase*/, State state, Sum sum) {
    state.broke_down = breaks_down(sum.dot, state.r_dot_r);
    state.alpha = sum.dot > 0 ? state.r_dot_z / sum.dot : 0;
    return state;
  }

  __host__ __device__ Sum term(Phase<1> /*phase*/, size_t i, const State& state, double& x,
                               double& p, double& q) const {
    const double d = read_only(diagonal + i);
    const double r = d * z[i] - state.alpha * q;
    const double new_z = r / d;
    x += state.alpha * p;
    z[i] = new_z;
    return {r * new_z, r * r};
  }

  __host__ __device__ static State update(Phase<1> /*phase*/, State state, Sum sum) {
    state.beta = state.r_dot_z > 0 ? sum.dot / state.r_dot_z : 0;
    state.r_dot_z = sum.dot;
    state.r_dot_r = sum.r_dot_r;
    return state;
  }

  __host__ __device__ static bool done(const State& state) {
    return state.broke_down || state.r_dot_r <= state.goal;
  }

  [[nodiscard]] __host__ __device__ double goal_from(double b_dot_b) const {
    return tolerance > 0 ? tolerance * tolerance * b_dot_b : -1;
  }

  /// A fixed number of passes may shrink the residual until it underflows, which is no breakdown.
  __host__ __device__ static bool breaks_down(double p_dot_q, double r_dot_r) {
    return !(p_dot_q > 0) && !(r_dot_r < 1e-200);
  }
};

}  // namespace stratbench::solver_loop
