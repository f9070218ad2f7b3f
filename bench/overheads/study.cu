// The price list: what each mechanism costs, and the ceilings behind every floor.
#include <stratbench/bench/harness/race.cuh>
#include <stratbench/overheads/allocation.cuh>
#include <stratbench/overheads/arithmetic.cuh>
#include <stratbench/overheads/bandwidth.cuh>
#include <stratbench/overheads/barriers.cuh>
#include <stratbench/overheads/child_launch.hpp>
#include <stratbench/overheads/graphs.cuh>
#include <stratbench/overheads/launches.cuh>
#include <stratbench/overheads/linking.cuh>
#include <stratbench/overheads/mapped.cuh>
#include <stratbench/overheads/memory_sweeps.cuh>
#include <stratbench/overheads/waits.cuh>

using namespace stratbench;
using namespace stratbench::bench;
using namespace stratbench::overheads;

namespace {

template <class Probe>
using WaitPolicyOf = decltype(Probe::kWaitPolicy);

struct PriceList : WorkloadDefaults {
  explicit PriceList(const Point& point) : job_{point.count("bytes")} {}

  Job job(const Info&) { return job_; }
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

 private:
  Job job_;
};

using Probes =
    StrategyList<WaitSpin, WaitYield, WaitBlock, WaitPolled, QueuedLaunch, DependentLaunch,
                 ChildLaunch, GraphNode, GraphBuild, WhilePass, GridBarrier, ClusterBarrier,
                 BlockBarrier, MailboxRoundTrip, MappedAtomic, AllocatePlain, AllocatePooled,
                 AllocatePinned, DeviceRead, Read192Threads, Read192ThreadsWide, DeviceCopy,
                 MemorySweeps<Access::read>, MemorySweeps<Access::write>,
                 MemorySweeps<Access::copy>, LinkToHost, LinkToDevice, Arithmetic<double>,
                 Arithmetic<float>, WholeProgram<>, RelocatableSameFile, RelocatableOtherFile>;

using SizedProbes =
    StrategyList<AllocatePlain, AllocatePooled, AllocatePinned, MemorySweeps<Access::read>,
                 MemorySweeps<Access::write>, MemorySweeps<Access::copy>>;

}  // namespace

int main(int argc, char** argv) {
  Study study;
  study.name = "overheads";
  study.placing = Placing::prices(1);
  study.question = "What does each mechanism cost, and what are this GPU's ceilings?";
  study.axes = {Axis::count("bytes", "Size of an allocation or an array; 0 gives the whole list", 0,
                            0, 0x1p32)
                    .optional()};
  study.standard = {"", "bytes=1MiB,4MiB,16MiB,32MiB,64MiB,256MiB"};
  study.full = {"bytes=4096,64KiB,8MiB,24MiB,48MiB,128MiB,1GiB"};
  study.host_bytes = [](const Point& point) { return point.number("bytes"); };
  race<PriceList>(study, Probes{}, where("bytes", "0"));
  race<PriceList>(study, SizedProbes{});
  return run_study(study, argc, argv);
}
