// Replace this problem, a robust mean found by reweighting, with your own. Any problem of
// reduce_loop will do: <stratbench/reduce_loop/problem.cuh> lists the members.
#include <stratbench/bench/ensemble/own_problem.cuh>
#include <stratbench/bench/harness/split_mix.hpp>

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

// Makes problem number i. Arrays puts the data on the host or the device, as each strategy needs.
MyProblem make_problem(const Point& point, Arrays& arrays, size_t i) {
  std::vector<double> values(point.count("size"));
  SplitMix random(i);
  const double spread = random.between(0.1, 3);
  for (double& value : values) value = 3 + spread * random.between(-1, 1);
  return {arrays.input(values), values.size()};
}

// What every strategy must agree on with the CPU.
std::vector<double> answer(const MyProblem::State& state) { return {state.centre}; }

int main(int argc, char** argv) {
  Study study = ensemble::pattern_study("my_problem");
  study.axes = {Axis::count("size", "Terms in each sum", /*default*/ 1000, /*limits*/ 1, 1e8)};
  study.standard = {"problems=10,1000"};
  ensemble::race_problem(study, make_problem, answer, Tolerance{/*relative*/ 1e-8});
  return run_study(study, argc, argv);
}
