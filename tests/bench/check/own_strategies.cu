// The manual's strategy of one's own, in each of the five patterns. PATTERN names the one to run.
#include <stratbench/bench/compaction/own_problem.cuh>
#include <stratbench/bench/ensemble/own_problem.cuh>
#include <stratbench/bench/event_loop/own_problem.cuh>
#include <stratbench/bench/harness/split_mix.hpp>
#include <stratbench/bench/reduce_loop/own_problem.cuh>
#include <stratbench/bench/solver_loop/own_problem.cuh>

#include <cstdlib>

using namespace stratbench;
using namespace stratbench::bench;

namespace {

constexpr size_t kSize = 100;

/// One pass, which doubles an array and sums it. It has the members of three patterns at once.
struct MyProblem {
  struct State {
    double sum;
    int passes;
  };
  using Sum = double;
  using Record = double;
  static constexpr int kMost = 1;

  const double* x;
  double* y;

  __host__ __device__ size_t size() const { return kSize; }
  State start() const { return {0, 0}; }
  __host__ __device__ Sum term(size_t i, const State&) const { return y[i] = 2 * x[i]; }
  __host__ __device__ State update(State state, Sum sum) const { return {sum, state.passes + 1}; }
  __host__ __device__ bool done(const State& state) const { return state.passes == 1; }
  __host__ __device__ Record record(const State& state) const { return state.sum; }

  __host__ __device__ void produce(size_t i, compaction::Found<Record, kMost>& found) const {
    if (x[i] > 0) found.add(x[i]);
  }

  __host__ __device__ State one_pass() const {
    double sum = 0;
    for (size_t i = 0; i < kSize; ++i) sum += term(i, {});
    return {sum, 1};
  }
};

struct MySolver : MyProblem {
  static constexpr int kPhases = 1;

  __host__ __device__ Sum term(solver_loop::Phase<0>, size_t i, const State& state) const {
    return MyProblem::term(i, state);
  }
  __host__ __device__ State update(solver_loop::Phase<0>, State state, Sum sum) const {
    return MyProblem::update(state, sum);
  }
};

MyProblem make_problem(const Point& point, Arrays& arrays) {
  SplitMix random(point.seed(1));
  std::vector<double> x(kSize);
  for (double& value : x) value = random.between(-1, 1);
  return {arrays.input(x), arrays.output(std::vector<double>(kSize))};
}

std::vector<double> answer(const MyProblem::State& state) { return {state.sum}; }
std::vector<double> of_record(double record) { return {record}; }

double error(const MyProblem& problem) {
  double worst = 0;
  for (size_t i = 0; i < kSize; ++i)
    worst = std::max(worst, std::abs(problem.y[i] - 2 * problem.x[i]));
  return worst;
}

struct Mine {
  static constexpr Info info{"mine", "What it does, in one line"};
  explicit Mine(const MyProblem& problem);
  MyProblem::State run(cudaStream_t stream);

  MyProblem problem_;
  PinnedBuffer<MyProblem::State> state_{1};
};

__global__ void one_pass(MyProblem problem, MyProblem::State* state) {
  *state = problem.one_pass();
}

Mine::Mine(const MyProblem& problem) : problem_(problem) {}

MyProblem::State Mine::run(cudaStream_t stream) {
  one_pass<<<1, 1, 0, stream>>>(problem_, state_.data());
  wait(stream);
  return state_[0];
}

struct MineOnCpu {
  static constexpr Info info{"cpu_mine", "The same on the host"};
  explicit MineOnCpu(const MyProblem& its_problem) : problem(its_problem) {}
  MyProblem::State run(cudaStream_t) { return problem.one_pass(); }

  MyProblem problem;
};

struct MyEnsemble {
  static constexpr Info info{"cpu_mine", "One problem after another"};
  explicit MyEnsemble(const std::vector<MyProblem>& all) : problems(all), states(all.size()) {}

  const MyProblem::State* run(cudaStream_t) {
    for (size_t i = 0; i < problems.size(); ++i) states[i] = problems[i].one_pass();
    return states.data();
  }

  std::vector<MyProblem> problems;
  std::vector<MyProblem::State> states;
};

/// It makes one record, and then ends.
struct TwoSteps : MyProblem {
  __host__ __device__ bool done(const State& state) const { return state.passes == 2; }
};

struct MyEvents {
  static constexpr Info info{"cpu_mine", "The one event"};
  explicit MyEvents(const event_loop::Job<TwoSteps>& its_job) : job(its_job) {}

  void run(cudaStream_t) {
    const double record = job.problem.one_pass().sum;
    job.sink(&record, 1);
  }

  event_loop::Job<TwoSteps> job;
};

struct MyFilter {
  static constexpr Info info{"cpu_mine", "One item after another"};
  explicit MyFilter(const compaction::Job<MyProblem>& its_job) : job(its_job) {
    if (job.target == compaction::Target::device) throw Unsupported("its output is on the host");
  }

  uint64_t run(cudaStream_t) {
    uint64_t count = 0;
    for (size_t i = 0; i < kSize; ++i) {
      if (job.problem.x[i] > 0) job.output.put(count++, i, job.problem.x[i]);
    }
    return count;
  }

  compaction::Job<MyProblem> job;
};

}  // namespace

int main(int argc, char** argv) {
  const std::string pattern = std::getenv("PATTERN") != nullptr ? std::getenv("PATTERN") : "";
  Study study = reduce_loop::pattern_study("own");
  if (pattern == "solver_loop") {
    const auto make = [](const Point& point, Arrays& arrays) {
      return MySolver{make_problem(point, arrays)};
    };
    solver_loop::race_problem(study, make, error, 1e-9,
                              Only<solver_loop::CpuSingle<MySolver>, Mine, MineOnCpu>{});
  } else if (pattern == "ensemble") {
    const auto make = [](const Point& point, Arrays& arrays, size_t) {
      return make_problem(point, arrays);
    };
    study.standard = {"problems=3"};
    study.axes = {ensemble::problems_axis().only({"3", "1000"})};
    ensemble::race_problem(study, make, answer, {}, Only<MyEnsemble>{});
  } else if (pattern == "event_loop") {
    const auto make = [](const Point& point, Arrays& arrays) {
      return TwoSteps{make_problem(point, arrays)};
    };
    event_loop::race_problem(study, make, of_record, {}, Only<MyEvents>{});
  } else if (pattern == "compaction") {
    study.standard = {"target=host"};
    compaction::race_problem(study, make_problem, of_record, {}, Only<MyFilter>{});
  } else {
    reduce_loop::race_problem(study, make_problem, answer, {}, Only<Mine, MineOnCpu>{});
  }
  return run_study(study, argc, argv);
}
