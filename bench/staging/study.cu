// staging, on a table of random words. Every block reads the same entries, so the CPU need follow
// only one block to know every sum.
#include <stratbench/bench/harness/mirrored.hpp>
#include <stratbench/bench/harness/race.cuh>
#include <stratbench/bench/harness/split_mix.hpp>
#include <stratbench/staging/constant.cuh>
#include <stratbench/staging/global.cuh>
#include <stratbench/staging/global_graph.cuh>
#include <stratbench/staging/global_resident.cuh>
#include <stratbench/staging/read_only.cuh>
#include <stratbench/staging/shared_async.cuh>
#include <stratbench/staging/shared_graph.cuh>
#include <stratbench/staging/shared_per_launch.cuh>
#include <stratbench/staging/shared_resident.cuh>

#include <cstdio>

using namespace stratbench;
using namespace stratbench::bench;
using namespace stratbench::staging;

namespace {

constexpr int kLaunches = 16;

class Lookups : public WorkloadDefaults {
 public:
  explicit Lookups(const Point& point) {
    job_.entries = ceil_div(point.count("table"), sizeof(uint32_t));
    job_.lookups = ceil_div(job_.entries * point.count("reads"), kBlock);
    job_.pattern = point.is("pattern", "random")      ? Pattern::random
                   : point.is("pattern", "coalesced") ? Pattern::coalesced
                                                      : Pattern::broadcast;
    job_.launches = kLaunches;
    job_.blocks = multiprocessors();

    table_ = Mirrored<uint32_t>(4 * job_.quads());
    SplitMix random(point.seed(1));
    for (size_t i = 0; i < table_.size(); ++i) table_[i] = random.next();
    sums_ = Mirrored<uint32_t>(job_.blocks * kBlock);
    parallel_for(kBlock, 32, [&](size_t thread) {
      for (int launch = 0; launch < kLaunches; ++launch) {
        expected_[thread] += sum_lookups(job_, launch, thread, ReadTable{table_.on(Side::host)});
      }
    });
  }

  Job job(const Info&) {
    job_.table = table_.on(Side::device);
    job_.sums = sums_.on(Side::device);
    return job_;
  }

  Work least_work() const { return {kLaunches, static_cast<double>(table_.bytes())}; }

  template <class Strategy>
  void poison(Strategy&) {
    sums_.poison(Side::device);
  }

  template <class Strategy>
  void check(Strategy&) {
    sums_.fetch(Side::device);
    for (size_t i = 0; i < sums_.size(); ++i) {
      expect_equal(sums_[i], expected_[i % kBlock] + i / kBlock, "the sum of thread ", i);
    }
  }

  template <class Strategy>
  void solve(Strategy& strategy, cudaStream_t stream) {
    poison(strategy);
    strategy.run(stream);
    check(strategy);
    std::puts("thread,sum");
    for (size_t i = 0; i < sums_.size(); ++i) std::printf("%zu,%u\n", i, sums_[i]);
  }

 private:
  struct ReadTable {
    const uint32_t* table;
    __host__ __device__ uint32_t operator()(uint32_t index) const { return table[index]; }
  };

  Job job_{};
  Mirrored<uint32_t> table_;
  Mirrored<uint32_t> sums_;
  uint32_t expected_[kBlock] = {};
};

}  // namespace

int main(int argc, char** argv) {
  Study study;
  study.name = "staging";
  study.placing = Placing::inside_the_kernel(2);
  study.question = "A kernel reads the same table at every launch. Where should the table be?";
  study.baseline = "global";
  study.unit = "launch";
  study.axes = {Axis::count("table", "Size of the table", 16384, 4, 0x1p22).in("bytes"),
                Axis::count("reads", "Reads by a block in a launch, for each entry", 16, 1, 4096),
                Axis::choice("pattern", "What the lanes of a warp read",
                             {"random", "coalesced", "broadcast"}),
                Axis::seed()};
  study.size_axis = "table";
  study.quick = {"pattern=random,coalesced,broadcast"};
  study.standard = {"table=1KiB,16KiB,192KiB,512KiB reads=1,16 pattern=random,coalesced,broadcast"};
  study.full = {
      "table=256,1KiB,5000,16KiB,64KiB,192KiB,512KiB reads=1,4,16,64 "
      "pattern=random,coalesced,broadcast"};
  study.figures = {Figure::time_per_unit("table"), Figure::winners("table", "reads"),
                   Figure::pairs({"global", "shared_async", "global_graph", "shared_graph",
                                  "global_resident", "shared_resident"})};
  study.check_limits = [](const Point& point) {
    if (point.number("table") * point.number("reads") <= 0x1p26) return;
    throw BadInput("table times reads is over the limit of 64 MiB, which keeps a launch short");
  };
  race<Lookups>(study, StrategyList<Global, ReadOnly, Constant, SharedPerLaunch, SharedAsync,
                                    GlobalGraph, SharedGraph, GlobalResident, SharedResident>{});
  return run_study(study, argc, argv);
}
