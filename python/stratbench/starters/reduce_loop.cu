// Replace this problem, a robust mean found by reweighting, with your own.
// <stratbench/reduce_loop/problem.cuh> lists the members, and what a problem can opt in to.
#include <stratbench/bench/harness/split_mix.hpp>
#include <stratbench/bench/reduce_loop/own_problem.cuh>

using namespace stratbench;
using namespace stratbench::bench;

struct MyProblem {
  struct State {
    double centre;
    double change;
  };

  struct Sum {
    double weighted;
    double weight;
    __host__ __device__ Sum operator+(Sum other) const {
      return {weighted + other.weighted, weight + other.weight};
    }
  };

  const double* values;
  size_t count;

  size_t size() const { return count; }
  State start() const { return {0, 1}; }

  __host__ __device__ Sum term(size_t i, const State& state) const {
    const double distance = values[i] - state.centre;
    const double weight = 1 / (1 + distance * distance);
    return {weight * values[i], weight};
  }

  __host__ __device__ State update(State state, Sum sum) const {
    const double centre = sum.weighted / sum.weight;
    return {centre, centre - state.centre};
  }

  __host__ __device__ bool done(const State& state) const { return fabs(state.change) < 1e-10; }
};

// Arrays puts the data on the host or the device, as each strategy needs.
MyProblem make_problem(const Point& point, Arrays& arrays) {
  std::vector<double> values(point.count("size"));
  SplitMix random(1);
  for (double& value : values) value = random.between(2, 4);
  return {arrays.input(values), values.size()};
}

// What every strategy must agree on with the CPU.
std::vector<double> answer(const MyProblem::State& state) { return {state.centre}; }

int main(int argc, char** argv) {
  Study study = reduce_loop::pattern_study("my_problem");
  study.axes = {Axis::count("size", "Terms in each sum", /*default*/ 1e4, /*limits*/ 1, 1e8)};
  study.standard = {"size=100,1e4,1e6"};
  reduce_loop::race_problem(study, make_problem, answer, Tolerance{/*relative*/ 1e-8});
  return run_study(study, argc, argv);
}
