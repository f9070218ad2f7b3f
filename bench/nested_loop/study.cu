// nested_loop, on the Gauss-Legendre rule. The nodes must match a reference in long double, and the
// integrals their exact values.
#include <stratbench/bench/harness/mirrored.hpp>
#include <stratbench/bench/harness/race.cuh>
#include <stratbench/bench/nested_loop/reference.hpp>
#include <stratbench/nested_loop/all_parallel.cuh>
#include <stratbench/nested_loop/cooperative.cuh>
#include <stratbench/nested_loop/cpu_single.cuh>
#include <stratbench/nested_loop/cpu_threads.cuh>
#include <stratbench/nested_loop/dependent_launch.cuh>
#include <stratbench/nested_loop/dynamic_parallelism.cuh>
#include <stratbench/nested_loop/graph.cuh>
#include <stratbench/nested_loop/host_prologue.cuh>
#include <stratbench/nested_loop/single_block.cuh>
#include <stratbench/nested_loop/single_thread.cuh>
#include <stratbench/nested_loop/split_kernels.cuh>

#include <cstdio>

using namespace stratbench;
using namespace stratbench::bench;
using namespace stratbench::nested_loop;

namespace {

template <class Strategy>
using LoopKernelOf = decltype(Strategy::loop_kernel());

void refuse_a_long_launch(int n) {
  const bool slow_doubles = device_attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio) > 4;
  const double cycles = 5.0 * n * n * (slow_doubles ? 150 : 25);
  if (cycles > 0.5 * 1000 * device_attribute(cudaDevAttrClockRate)) {
    throw Unsupported("one launch would take over 0.5 s, too near a display watchdog");
  }
}

class Quadrature : public WorkloadDefaults {
 public:
  explicit Quadrature(const Point& point)
      : n_(static_cast<int>(point.count("iterations"))), nodes_(n_), exact_(reference_rule(n_)) {}

  Job job(const Info& strategy) {
    if (std::string_view(strategy.name) == SingleThread::info.name) refuse_a_long_launch(n_);
    return {n_, nodes_.on(side_of(strategy))};
  }

  Work least_work() const { return {static_cast<double>(n_)}; }

  template <class Strategy>
  void poison(Strategy&) {
    nodes_.poison(side_of(Strategy::info));
    found_ = {};
  }

  template <class Strategy>
  void run(Strategy& strategy, cudaStream_t stream) {
    found_ = strategy.run(stream);
  }

  template <class Strategy>
  void check(Strategy&) {
    nodes_.fetch(side_of(Strategy::info));
    double pi = 0;
    for (int j = 0; j < n_; ++j) {
      const auto [x, weight] = exact_[j];
      expect_near(nodes_[j].x, x, 1e-15, "node ", j);
      expect_near(nodes_[j].weight, weight, 1e-13, "weight ", j);
      pi += 2 * weight / (1 + x * x);
    }
    const double power = 2.0 / (2 * n_ - 1);
    expect_near(found_.one, 2, 1e-12, "the integral of 1");
    // A rule of fewer than 64 points does not itself give pi to this many digits.
    expect_near(found_.pi, n_ >= 64 ? M_PI : pi, 1e-12, "the integral that gives pi");
    expect_near(found_.power, power, 1e-10 * power, "the integral of the highest power");
  }

  template <class Strategy>
  Counters counters(Strategy&) {
    Counters counters;
    if constexpr (kCompiles<LoopKernelOf, Strategy>) {
      int grid = 0;
      int block = 0;
      STRATBENCH_CHECK(cudaOccupancyMaxPotentialBlockSize(&grid, &block, Strategy::loop_kernel()));
      counters["occupancy_block"] = block;
      counters["registers"] = kernel_use(Strategy::loop_kernel(), kWarp).registers;
      if (n_ == 640) counters["advised_block"] = 32;
    }
    return counters;
  }

  template <class Strategy>
  void solve(Strategy& strategy, cudaStream_t stream) {
    poison(strategy);
    run(strategy, stream);
    check(strategy);
    std::puts("j,x,weight");
    for (int j = 0; j < n_; ++j) std::printf("%d,%.17g,%.17g\n", j, nodes_[j].x, nodes_[j].weight);
  }

 private:
  int n_;
  Mirrored<Node> nodes_;
  std::vector<std::pair<double, double>> exact_;
  Integrals found_;
};

}  // namespace

int main(int argc, char** argv) {
  Study study;
  study.name = "nested_loop";
  study.placing = Placing::inside_the_kernel(4);
  study.question = "Serial code holds one parallel loop. How do I run only the loop in parallel?";
  study.baseline = "single_thread";
  study.unit = "iteration";
  study.axes = {Axis::count("iterations", "Length of the loop", 640, 1, 8192)};
  study.tuning = "block=32,64,128,256,512,768,1024";
  study.standard = {"iterations=64,640,4096"};
  study.full = {"iterations=16,160,320,1600,8192"};
  study.figures = {Figure::time("iterations"), Figure::knob_map("iterations", "host_prologue",
                                                                {"advised_block=<<<20,32>>>",
                                                                 "occupancy_block=occupancy API"})};
  race<Quadrature>(
      study,
      StrategyList<CpuSingle, CpuThreads, SingleThread, SplitKernels, HostPrologue, SingleBlock,
                   SplitGraph, DependentLaunch, Cooperative, DynamicParallelism, AllParallel>{});
  return run_study(study, argc, argv);
}
