// Replace this problem, a gradient descent that logs every step, with your own.
// <stratbench/event_loop/problem.cuh> lists the members, and what a problem can opt in to.
#include <stratbench/bench/event_loop/own_problem.cuh>
#include <stratbench/bench/harness/split_mix.hpp>

using namespace stratbench;
using namespace stratbench::bench;

struct MyProblem {
  struct State {
    double position;
    int step;
  };

  struct Record {
    double position;
    int step;
  };

  using Sum = double;

  const double* values;
  size_t count;

  size_t size() const { return count; }
  State start() const { return {0, 0}; }

  // The threads of one block share the terms of a step.
  __host__ __device__ Sum term(size_t i, const State& state) const {
    const double distance = values[i] - state.position;
    return distance / sqrt(1 + distance * distance);
  }

  __host__ __device__ State update(State state, Sum pull) const {
    return {state.position + 0.002 * pull / static_cast<double>(count), state.step + 1};
  }

  // The step that ends the run emits no record. The axis "events" ends it too.
  __host__ __device__ bool done(const State& state) const { return state.position > 2.9; }

  __host__ __device__ Record record(const State& state) const {
    return {state.position, state.step};
  }
};

// Arrays puts the data on the host or the device, as each strategy needs.
MyProblem make_problem(const Point& point, Arrays& arrays) {
  std::vector<double> values(point.count("size"));
  SplitMix random(1);
  for (double& value : values) value = random.between(2, 4);
  return {arrays.input(values), values.size()};
}

// What every strategy must agree on with the CPU, for each record.
std::vector<double> numbers(const MyProblem::Record& record) {
  return {record.position, static_cast<double>(record.step)};
}

int main(int argc, char** argv) {
  Study study = event_loop::pattern_study("my_problem");
  study.axes = {Axis::count("size", "Terms in each step", /*default*/ 256, /*limits*/ 1, 65536)};
  study.standard = {"size=32,256,4096"};
  event_loop::race_problem(study, make_problem, numbers, Tolerance{/*relative*/ 1e-9});
  return run_study(study, argc, argv);
}
