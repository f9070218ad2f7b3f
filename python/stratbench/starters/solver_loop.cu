// Replace this problem, conjugate gradient on a square grid with no stored matrix, with your own.
// <stratbench/solver_loop/problem.cuh> lists the members, and what a problem can opt in to.
#include <stratbench/bench/solver_loop/own_problem.cuh>

using namespace stratbench;
using namespace stratbench::bench;
using solver_loop::Phase;

struct MySolver {
  static constexpr int kPhases = 3;
  using Sum = double;

  struct State {
    double r_dot_r;
    double alpha;
    double beta;
  };

  double* solution;
  double* residual;
  double* product;
  double* p;
  unsigned count;
  unsigned width;

  size_t size() const { return count; }
  State start() const { return {1.0 * count, 0, 0}; }
  __host__ __device__ bool done(const State& state) const { return state.r_dot_r < 1e-16 * count; }

  // No item reads another's value of these three, so they may stay on the chip. Terms get them
  // last.
  __host__ __device__ solver_loop::PrivateVectors<double, 3> private_vectors() const {
    return {{solution, residual, product}};
  }

  // A phase with no sum returns void, and has no update.
  __host__ __device__ void term(Phase<0>, size_t i, const State& state, double&, double& r,
                                double&) const {
    p[i] = r + state.beta * p[i];
  }

  __host__ __device__ Sum term(Phase<1>, size_t i, const State&, double&, double&,
                               double& q) const {
    q = laplacian(p, i);
    return p[i] * q;
  }
  __host__ __device__ State update(Phase<1>, State state, Sum p_dot_q) const {
    return {state.r_dot_r, state.r_dot_r / p_dot_q, 0};
  }

  __host__ __device__ Sum term(Phase<2>, size_t i, const State& state, double& x, double& r,
                               double& q) const {
    x += state.alpha * p[i];
    r -= state.alpha * q;
    return r * r;
  }
  __host__ __device__ State update(Phase<2>, State state, Sum r_dot_r) const {
    return {r_dot_r, 0, r_dot_r / state.r_dot_r};
  }

  __host__ __device__ double laplacian(const double* u, unsigned i) const {
    const unsigned column = i % width;
    return 4 * u[i] - (i >= width ? u[i - width] : 0) - (i + width < count ? u[i + width] : 0) -
           (column > 0 ? u[i - 1] : 0) - (column + 1 < width && i + 1 < count ? u[i + 1] : 0);
  }
};

// Arrays puts the data on the host or the device, and restores the outputs before each run.
MySolver make_problem(const Point& point, Arrays& arrays) {
  const auto count = static_cast<unsigned>(point.count("unknowns"));
  const std::vector<double> zeros(count);
  return {arrays.output(zeros),
          arrays.output(std::vector<double>(count, 1)),
          arrays.output(zeros),
          arrays.output(zeros),
          count,
          static_cast<unsigned>(std::ceil(std::sqrt(count)))};
}

// This judges every strategy's answer, on the host.
double true_residual(const MySolver& solver) {
  double squares = 0;
  for (unsigned i = 0; i < solver.count; ++i) {
    const double residual = 1 - solver.laplacian(solver.solution, i);
    squares += residual * residual;
  }
  return std::sqrt(squares / solver.count);
}

int main(int argc, char** argv) {
  Study study = solver_loop::pattern_study("my_problem");
  study.axes = {Axis::count("unknowns", "Items in each phase", /*default*/ 1e4, /*limits*/ 1, 1e8)};
  study.standard = {"unknowns=100,1e4,1e5"};
  solver_loop::race_problem(study, make_problem, true_residual, /*at most*/ 1e-7);
  return run_study(study, argc, argv);
}
