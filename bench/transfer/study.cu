// transfer, on a buffer of noise.
#include <stratbench/bench/transfer/in_turn.cuh>
#include <stratbench/bench/transfer/one_copy.cuh>
#include <stratbench/bench/transfer/with_allocation.cuh>
#include <stratbench/transfer/managed.cuh>
#include <stratbench/transfer/managed_prefetch.cuh>
#include <stratbench/transfer/mapped_kernel.cuh>
#include <stratbench/transfer/pageable.cuh>
#include <stratbench/transfer/pinned.cuh>
#include <stratbench/transfer/register_in_place.cuh>
#include <stratbench/transfer/threaded_relay.cuh>
#include <stratbench/transfer/write_combined.cuh>
#include <stratbench/transfer/zero_copy.cuh>

using namespace stratbench;
using namespace stratbench::bench;
using namespace stratbench::transfer;

int main(int argc, char** argv) {
  Study study;
  study.name = "transfer";
  study.placing = Placing::moving_data(1);
  study.question = "How should one buffer cross the link, and from what size is it efficient?";
  study.baseline = "pageable";
  study.unit = "byte";
  study.axes = {
      Axis::count("bytes", "Size of the copy", 0x1p20, 1, 0x1p33).additive(),
      Axis::choice("direction",
                   "Where the bytes go; in_turn is there and back, with both sides writing",
                   {"to_host", "to_device", "in_turn"}),
      Axis::seed(),
      Axis::choice("allocation", "Whether the job allocates and frees its buffers",
                   {"outside", "counted"})
          .optional()};
  const std::string both = " direction=to_host,to_device";
  study.quick = {"bytes=4096,8192,1MiB,16MiB"};
  study.standard = {"bytes=4,4096,8192,64KiB,300000,1MiB,12000000,2^28" + both, "bytes=1GiB",
                    "bytes=4096,1MiB,16MiB allocation=counted" + both,
                    "bytes=4096,1MiB,16MiB direction=in_turn"};
  study.full = {"bytes=64,1000,65537,100000,4MiB,64MiB,1GiB" + both,
                "bytes=64KiB,2^28 allocation=counted" + both, "bytes=64KiB,2^28 direction=in_turn"};
  study.figures = {Figure::time("bytes"), Figure::throughput("bytes"), Figure::saturation("bytes")};
  study.host_bytes = [](const Point& point) { return 7 * point.number("bytes"); };
  study.check_limits = [](const Point& point) {
    if (!point.is("direction", "in_turn") || point.is("allocation", "outside")) return;
    throw BadInput("direction=in_turn keeps its buffers, so allocation=counted does not apply");
  };
  const StrategyList<Pageable, Pinned, WriteCombined, RegisterInPlace, Managed, ManagedPrefetch,
                     MappedKernel, ThreadedRelay>
      strategies;
  // Only this job has a kernel that could work on the host's memory.
  race<InTurn>(study, strategies + StrategyList<ZeroCopy>{}, where("direction", "in_turn"));
  race<WithAllocation>(study, allocating(strategies), where("allocation", "counted"));
  race<OneCopy>(study, strategies);
  return run_study(study, argc, argv);
}
