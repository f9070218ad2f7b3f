// Problems of every pattern whose types are too wide for some strategies. That it compiles is the
// first test. The variable WIDE names the problem to race.
#include <stratbench/bench/compaction/own_problem.cuh>
#include <stratbench/bench/ensemble/own_problem.cuh>
#include <stratbench/bench/event_loop/own_problem.cuh>
#include <stratbench/bench/reduce_loop/own_problem.cuh>
#include <stratbench/bench/solver_loop/own_problem.cuh>

#include <cstdlib>

using namespace stratbench;
using namespace stratbench::bench;

namespace {

template <int Width>
struct Numbers {
  double values[Width];

  __host__ __device__ Numbers operator+(Numbers other) const {
    for (int k = 0; k < Width; ++k) other.values[k] += values[k];
    return other;
  }
};

template <int Width>
struct Loop {
  using Sum = Numbers<Width>;
  using Record = double;
  struct State {
    double last;
    int passes;
  };

  size_t size() const { return 1000; }
  State start() const { return {0, 0}; }
  __host__ __device__ Sum term(size_t i, const State& state) const {
    Sum sum{};
    sum.values[i % Width] = static_cast<double>(i) + state.passes;
    return sum;
  }
  __host__ __device__ State update(State state, const Sum& sum) const {
    return {state.last + sum.values[0] * sum.values[Width - 1], state.passes + 1};
  }
  __host__ __device__ bool done(const State& state) const { return state.passes == 3; }
  __host__ __device__ Record record(const State& state) const { return state.last; }
};

using Widest = Loop<200>;

struct Solver {
  using Sum = Widest::Sum;
  using State = int;
  static constexpr int kPhases = 1;

  double* x;

  size_t size() const { return 1; }
  State start() const { return 0; }
  __host__ __device__ void term(solver_loop::Phase<0>, size_t, const State&) const {}
  __host__ __device__ void term(solver_loop::Prologue, size_t, const State&) const { *x = 1; }
  __host__ __device__ bool done(const State&) const { return true; }
};

struct Finder {
  using Record = Numbers<130>;
  static constexpr int kMost = 1;

  size_t size() const { return 300; }
  __host__ __device__ void produce(size_t i, compaction::Found<Record, kMost>& found) const {
    if (i % 3 == 0) found.add({{static_cast<double>(i)}});
  }
};

template <class Problem>
Problem make(const Point&, Arrays&) {
  return {};
}

}  // namespace

int main(int argc, char** argv) {
  const char* const chosen = std::getenv("WIDE");
  const std::string name = chosen != nullptr ? chosen : "";
  const auto last = [](const auto& state) { return std::vector{state.last}; };
  Study study = reduce_loop::pattern_study("wide");
  if (name == "reduce_loop") {
    reduce_loop::race_problem(study, make<Widest>, last);
  } else if (name == "only") {
    reduce_loop::race_problem(
        study, make<Loop<13>>, last, {},
        Only<reduce_loop::CpuSingle<Loop<13>>, reduce_loop::Queued<Loop<13>>>{});
  } else if (name == "ensemble") {
    study = ensemble::pattern_study("wide");
    using namespace ensemble;
    // The others use no shared memory, and would take minutes to compile with such a sum.
    race_problem(
        study, [](const Point&, Arrays&, size_t) { return Widest{}; }, last, {},
        Only<CpuThreads<Widest>, OneByOne<Widest>, Streams<Widest>, BlockEach<Widest>,
             Queue<Widest>>{});
  } else if (name == "solver_loop") {
    study = solver_loop::pattern_study("wide");
    solver_loop::race_problem(
        study, [](const Point&, Arrays& arrays) { return Solver{arrays.output<double>({0})}; },
        [](const Solver& solver) { return 1 - *solver.x; }, 0);
  } else if (name == "event_loop") {
    study = event_loop::pattern_study("wide");
    event_loop::race_problem(study, make<Widest>,
                             [](double record) { return std::vector{record}; });
  } else if (name == "compaction") {
    study = compaction::pattern_study("wide");
    compaction::race_problem(study, make<Finder>, [](const Finder::Record& record) {
      return std::vector{record.values[0]};
    });
  } else {
    reduce_loop::race_problem(study, make<Loop<13>>, last);
  }
  return run_study(study, argc, argv);
}
