// Replace this problem, the real roots of quadratics, with your own.
// <stratbench/compaction/problem.cuh> lists the members.
#include <stratbench/bench/compaction/own_problem.cuh>
#include <stratbench/bench/harness/split_mix.hpp>

using namespace stratbench;
using namespace stratbench::bench;

struct MyProblem {
  struct Record {
    double root;
  };

  static constexpr int kMost = 2;

  const double* linear;
  const double* constant;
  size_t count;

  size_t size() const { return count; }

  // It may run more than once for an item, so it must not write.
  __host__ __device__ void produce(size_t i, compaction::Found<Record, kMost>& found) const {
    const double discriminant = linear[i] * linear[i] - 4 * constant[i];
    if (discriminant < 0) return;
    found.add({(-linear[i] - sqrt(discriminant)) / 2});
    found.add({(-linear[i] + sqrt(discriminant)) / 2});
  }
};

// Arrays puts the data on the host or the device, as each strategy needs.
MyProblem make_problem(const Point& point, Arrays& arrays) {
  const double density = point.number("density");
  std::vector<double> linear(point.count("items"));
  std::vector<double> constant(linear.size());
  SplitMix random(1);
  for (size_t i = 0; i < linear.size(); ++i) {
    linear[i] = random.between(-1, 1);
    constant[i] = random.uniform() < density ? -1 : 1;
  }
  return {arrays.input(linear), arrays.input(constant), linear.size()};
}

// What every strategy must agree on with the CPU, for each record.
std::vector<double> numbers(const MyProblem::Record& record) { return {record.root}; }

int main(int argc, char** argv) {
  Study study = compaction::pattern_study("my_problem");
  study.axes = {Axis::count("items", "Equations", /*default*/ 1e6, /*limits*/ 1, 1e8),
                Axis::real("density", "Share that has roots", 0.1, 0, 1)};
  study.standard = {"density=0.001,0.1,1"};
  compaction::race_problem(study, make_problem, numbers, Tolerance{/*relative*/ 1e-12});
  return run_study(study, argc, argv);
}
