// event_loop on a Metropolis chain that logs each step. It samples the centre of Cauchy data, so a
// step's sum is the log-likelihood of the proposed centre.
#include <stratbench/bench/event_loop/own_problem.cuh>
#include <stratbench/bench/harness/split_mix.hpp>

using namespace stratbench;
using namespace stratbench::bench;

struct Metropolis {
  struct Record {
    double centre;
    bool moved;
  };

  struct State {
    Record last;
    double log_likelihood;
    double proposal;
    uint64_t step;
  };

  using Sum = double;

  const double* data;
  size_t count;
  double reach;

  size_t size() const { return count; }
  State start() const { return {{0, false}, -1e300, 0, 0}; }

  /// Counter-based, so that every thread draws the same number and the CPU does too.
  __host__ __device__ static double uniform(uint64_t step, uint64_t stream) {
    return static_cast<double>(SplitMix::at(stream, step) >> 11U | 1U) * 0x1p-53;
  }

  __host__ __device__ Sum term(size_t i, const State& state) const {
    const double distance = data[i] - state.proposal;
    return -log(1 + distance * distance);
  }

  __host__ __device__ State update(State state, Sum proposed) const {
    const bool moves = log(uniform(state.step, 1)) < proposed - state.log_likelihood;
    const double centre = moves ? state.proposal : state.last.centre;
    return {{centre, moves},
            moves ? proposed : state.log_likelihood,
            centre + reach * (2 * uniform(state.step, 2) - 1),
            state.step + 1};
  }

  /// The axis "events" ends the chain.
  __host__ __device__ bool done(const State&) const { return false; }
  __host__ __device__ Record record(const State& state) const { return state.last; }
};

Metropolis make_problem(const Point& point, Arrays& arrays) {
  std::vector<double> data(point.count("observations"));
  SplitMix random(3);
  for (double& value : data) value = 1 + std::tan(M_PI * (random.uniform() - 0.5));
  return {arrays.input(data), data.size(), 4 / std::sqrt(point.number("observations"))};
}

std::vector<double> numbers(const Metropolis::Record& record) {
  return {record.centre, record.moved ? 1.0 : 0.0};
}

int main(int argc, char** argv) {
  Study study = event_loop::pattern_study("metropolis");
  study.axes = {Axis::count("observations", "Terms in each step", 1024, 1, 65536)};
  study.standard = {"observations=16,1024"};
  event_loop::race_problem(study, make_problem, numbers);
  return run_study(study, argc, argv);
}
