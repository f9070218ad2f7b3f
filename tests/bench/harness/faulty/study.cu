// A study of strategies that go wrong in every way that the harness must survive. The job is to
// write the squares of 0, 1, 2, ... It is also the smallest example of a study of one's own.
#include <stratbench/bench/harness/mirrored.hpp>
#include <stratbench/bench/harness/race.cuh>
#include <stratbench/core/launch.cuh>
#include <stratbench/core/mailbox.cuh>

#include <csignal>
#include <cstdlib>
#include <thread>

using namespace stratbench;
using namespace stratbench::bench;
using namespace std::chrono_literals;

namespace {

struct Job {
  size_t* squares;
  size_t size;
};

struct Right {
  static constexpr Info info{"cpu_right", "Gives the right answer"};
  explicit Right(const Job& the_job) : job(the_job) {}
  void run(cudaStream_t) {
    for (size_t i = 0; i < job.size; ++i) job.squares[i] = i * i;
  }
  Job job;
};

#define CPU_STRATEGY(Type, name, description, ...) \
  struct Type : Right {                            \
    static constexpr Info info{name, description}; \
    using Right::Right;                            \
    void run(cudaStream_t stream) {                \
      Right::run(stream);                          \
      ++runs;                                      \
      __VA_ARGS__;                                 \
    }                                              \
    int runs = 0;                                  \
  }

CPU_STRATEGY(Slow, "cpu_slow", "Takes 50 ms", std::this_thread::sleep_for(50ms));
CPU_STRATEGY(Wrong, "cpu_wrong", "Gets one value wrong", ++job.squares[job.size - 1]);
CPU_STRATEGY(Late, "cpu_late", "Goes wrong from its fifth run", job.squares[0] = runs >= 5);
CPU_STRATEGY(Throws, "cpu_throws", "Throws later", if (runs == 5) throw std::logic_error("<oops>"));
CPU_STRATEGY(Crashes, "cpu_crashes", "Crashes at size 2", if (job.size == 2) std::raise(SIGSEGV));
CPU_STRATEGY(Exits, "cpu_exits", "Calls exit at size 2", if (job.size == 2) std::_Exit(2));
CPU_STRATEGY(Hangs, "cpu_hangs", "Hangs at size 2",
             if (job.size == 2) std::this_thread::sleep_for(1h));

struct Idle {
  static constexpr Info info{"cpu_idle", "Does nothing, and hopes for its rival's answer"};
  explicit Idle(const Job&) {}
  void run(cudaStream_t) {}
};

enum class Fault { none, trap, stall, greed };

__global__ void write_squares(Job job, Fault fault) {
  if (fault == Fault::trap && job.size == 2) __trap();
  // Far beyond the tests' deadline, yet short of a display watchdog's.
  if (fault == Fault::stall && job.size == 2) spin_for(1'500'000'000, [] { return false; });
  for (size_t i = 0; i < job.size; ++i) job.squares[i] = i * i;
}

template <Fault Which>
struct OnGpu {
  static constexpr Info info = Which == Fault::none    ? Info{"gpu_right", "Gives the right answer"}
                               : Which == Fault::trap  ? Info{"gpu_poisons", "Traps at size 2"}
                               : Which == Fault::stall ? Info{"gpu_hangs", "Stalls at size 2"}
                                                       : Info{"gpu_greedy", "Wants a petabyte"};

  explicit OnGpu(const Job& the_job)
      : job(the_job), scratch(Which == Fault::greed ? size_t{1} << 50U : 1) {}
  void run(cudaStream_t stream) {
    launch(write_squares, {}, stream, job, Which);
    wait(stream);
  }
  Job job;
  DeviceBuffer<char> scratch;
};

class Squares : public WorkloadDefaults {
 public:
  explicit Squares(const Point& point) : squares_(point.count("size")) {
    if (point.count("size") == 13) std::abort();
  }

  Job job(const Info& strategy) { return {squares_.on(side_of(strategy)), squares_.size()}; }
  Work least_work() const { return {static_cast<double>(squares_.size())}; }

  template <class Strategy>
  void poison(Strategy&) {
    squares_.poison(side_of(Strategy::info));
  }

  template <class Strategy>
  void check(Strategy&) {
    squares_.fetch(side_of(Strategy::info));
    for (size_t i = 0; i < squares_.size(); ++i) expect_equal(squares_[i], i * i, "square ", i);
  }

 private:
  Mirrored<size_t> squares_;
};

}  // namespace

int main(int argc, char** argv) {
  Study study;
  study.name = "faulty";
  study.question = "What happens when a strategy goes wrong?";
  study.baseline = "cpu_right";
  study.unit = "square";
  study.axes = {Axis::count("size", "Squares to write; at 13 the workload aborts", 2, 1, 1e15)};
  study.standard = {"size=1,2,3"};
  study.figures = {Figure::time("size")};
  study.host_bytes = [](const Point& point) { return sizeof(size_t) * point.number("size"); };
  race<Squares>(study, StrategyList<Right, Slow, Wrong, Idle, Late, Throws, Crashes, Exits, Hangs,
                                    OnGpu<Fault::none>, OnGpu<Fault::trap>, OnGpu<Fault::stall>,
                                    OnGpu<Fault::greed>>{});
  return run_study(study, argc, argv);
}
