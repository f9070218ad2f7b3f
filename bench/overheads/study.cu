// The price list: what each mechanism costs, and the ceilings behind every floor.
#include <stratbench/bench/harness/race.cuh>
#include <stratbench/overheads/allocation.cuh>
#include <stratbench/overheads/arithmetic.cuh>
#include <stratbench/overheads/bandwidth.cuh>
#include <stratbench/overheads/barriers.cuh>
#include <stratbench/overheads/child_launch.hpp>
#include <stratbench/overheads/graphs.cuh>
#include <stratbench/overheads/launches.cuh>
#include <stratbench/overheads/mapped.cuh>
#include <stratbench/overheads/waits.cuh>

using namespace stratbench;
using namespace stratbench::bench;
using namespace stratbench::overheads;

namespace {

template <class Probe>
using WaitPolicyOf = decltype(Probe::kWaitPolicy);

struct PriceList : WorkloadDefaults {
  explicit PriceList(const Point&) {}

  Job job(const Info&) { return {}; }
  Work least_work() const { return {}; }

  template <class Probe>
  void reset(Probe&) {
    unsigned policy = cudaDeviceScheduleAuto;
    if constexpr (kCompiles<WaitPolicyOf, Probe>) policy = Probe::kWaitPolicy;
    STRATBENCH_CHECK(cudaSetDeviceFlags(policy));
  }

  template <class Probe>
  void poison(Probe& probe) {
    probe.clear();
  }

  template <class Probe>
  void check(Probe& probe) {
    expect_equal(probe.evidence(), probe.due(), "the count of work done");
  }

  template <class Probe>
  Counters counters(Probe& probe) {
    return {{Probe::kCounts, probe.operations()}};
  }
};

using Probes =
    StrategyList<WaitSpin, WaitYield, WaitBlock, WaitPolled, QueuedLaunch, DependentLaunch,
                 ChildLaunch, GraphNode, GraphBuild, WhilePass, GridBarrier, ClusterBarrier,
                 BlockBarrier, MailboxRoundTrip, MappedAtomic, AllocatePlain, AllocatePooled,
                 DeviceRead, Read192Threads, Read192ThreadsWide, DeviceCopy, LinkToHost,
                 LinkToDevice, Arithmetic<double>, Arithmetic<float>>;

}  // namespace

int main(int argc, char** argv) {
  Study study;
  study.name = "overheads";
  study.question = "What does each mechanism cost, and what are this GPU's ceilings?";
  race<PriceList>(study, Probes{});
  return run_study(study, argc, argv);
}
