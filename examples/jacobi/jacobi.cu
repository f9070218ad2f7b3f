// reduce_loop on a Jacobi solver. Its terms write the next grid, and their sum is the residual.
//
// The equation is 5 u - (the four neighbours of u) = f on a square, with u = 0 outside it.
#include <stratbench/bench/harness/split_mix.hpp>
#include <stratbench/bench/reduce_loop/own_problem.cuh>

using namespace stratbench;
using namespace stratbench::bench;

struct Jacobi {
  struct State {
    double mean_square_residual;
    int sweeps;
  };
  using Sum = double;

  const double* source;
  double* even_grid;
  double* odd_grid;
  unsigned side;

  size_t size() const { return size_t{side} * side; }
  State start() const { return {1, 0}; }

  __host__ __device__ Sum term(size_t i, const State& state) const {
    const double* const from = state.sweeps % 2 == 0 ? even_grid : odd_grid;
    double* const to = state.sweeps % 2 == 0 ? odd_grid : even_grid;
    const unsigned row = static_cast<unsigned>(i) / side;
    const unsigned column = static_cast<unsigned>(i) % side;
    const double around = (row > 0 ? from[i - side] : 0) + (row + 1 < side ? from[i + side] : 0) +
                          (column > 0 ? from[i - 1] : 0) + (column + 1 < side ? from[i + 1] : 0);
    const double residual = source[i] + around - 5 * from[i];
    to[i] = from[i] + 0.2 * residual;
    return residual * residual;
  }

  __host__ __device__ State update(State state, Sum squares) const {
    return {squares / (static_cast<double>(side) * side), state.sweeps + 1};
  }

  __host__ __device__ bool done(const State& state) const {
    return state.mean_square_residual < 1e-10;
  }
};

Jacobi make_problem(const Point& point, Arrays& arrays) {
  const auto side = static_cast<unsigned>(point.count("side"));
  std::vector<double> source(size_t{side} * side);
  SplitMix random(1);
  for (double& value : source) value = random.uniform();
  const std::vector<double> zeros(source.size());
  return {arrays.input(source), arrays.output(zeros), arrays.output(zeros), side};
}

std::vector<double> answer(const Jacobi::State& state) {
  return {std::sqrt(state.mean_square_residual), static_cast<double>(state.sweeps)};
}

int main(int argc, char** argv) {
  Study study = reduce_loop::pattern_study("jacobi");
  study.axes = {Axis::count("side", "Cells along the grid's edge", 128, 1, 16384).in("cells")};
  study.standard = {"side=16,128,512"};
  reduce_loop::race_problem(study, make_problem, answer, Tolerance{1e-9, 1e-13});
  return run_study(study, argc, argv);
}
