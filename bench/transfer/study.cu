// transfer, on a buffer of noise.
#include <stratbench/bench/harness/noise.hpp>
#include <stratbench/bench/harness/race.cuh>
#include <stratbench/transfer/managed.cuh>
#include <stratbench/transfer/managed_prefetch.cuh>
#include <stratbench/transfer/mapped_kernel.cuh>
#include <stratbench/transfer/pageable.cuh>
#include <stratbench/transfer/pinned.cuh>
#include <stratbench/transfer/register_in_place.cuh>
#include <stratbench/transfer/threaded_relay.cuh>
#include <stratbench/transfer/write_combined.cuh>

using namespace stratbench;
using namespace stratbench::bench;
using namespace stratbench::transfer;

namespace {

class OneCopy : public WorkloadDefaults {
 public:
  explicit OneCopy(const Point& point)
      : seed_(point.seed(kNoiseSeed)),
        direction_(point.is("direction", "to_host") ? Direction::to_host : Direction::to_device),
        ordinary_(zeroed_vector<char>(point.count("bytes"))),
        device_(ordinary_.size()),
        witness_(direction_ == Direction::to_device ? bytes() : 0) {
    if (direction_ == Direction::to_device) return;
    fill_with_noise(ordinary_.data(), bytes(), seed_);
    device_.assign(ordinary_.data());
  }

  Job job(const Info&) { return {ordinary_.data(), device_.data(), bytes(), direction_}; }

  Work least_work() const {
    Work work{static_cast<double>(bytes()), static_cast<double>(bytes())};
    (direction_ == Direction::to_host ? work.bytes_to_host : work.bytes_to_device) = work.units;
    return work;
  }

  /// Managed memory has one address, so there the poison is overwritten by the source.
  template <class Strategy>
  void poison(Strategy& strategy) {
    if (direction_ == Direction::to_host) {
      if (strategy.host() != strategy.device()) poison_host(strategy.host(), bytes());
      if (strategy.device() != device_.data()) {
        copy_async(strategy.device(), device_.data(), bytes(), nullptr);
      }
    } else {
      STRATBENCH_CHECK(cudaMemset(strategy.device(), kPoison, bytes()));
      wait(nullptr);
      reset(strategy);
      fill_with_noise(strategy.host(), bytes(), seed_);
    }
    wait(nullptr);
  }

  template <class Strategy>
  void reset(Strategy& strategy) {
    if constexpr (std::is_base_of_v<Managed, Strategy>) {
      const bool to_host = direction_ == Direction::to_host;
      strategy.enqueue_move(to_host ? Direction::to_device : Direction::to_host, nullptr);
      wait(nullptr);
    }
  }

  template <class Strategy>
  void check(Strategy& strategy) {
    if (direction_ == Direction::to_host) return expect_noise(strategy.host(), bytes(), seed_);
    witness_.assign(strategy.device());
    expect_noise(witness_.data(), bytes(), seed_);
  }

 private:
  size_t bytes() const { return ordinary_.size(); }

  uint64_t seed_;
  Direction direction_;
  std::vector<char> ordinary_;
  DeviceBuffer<char> device_;
  PinnedBuffer<char> witness_;
};

}  // namespace

int main(int argc, char** argv) {
  Study study;
  study.name = "transfer";
  study.question = "How should one buffer cross the link, and from what size is it efficient?";
  study.baseline = "pageable";
  study.unit = "byte";
  study.axes = {Axis::count("bytes", "Size of the copy", 0x1p20, 1, 0x1p33),
                Axis::choice("direction", "Where the bytes go", {"to_host", "to_device"}),
                Axis::seed()};
  const std::string both = " direction=to_host,to_device";
  study.quick = {"bytes=4096,8192,1MiB,16MiB"};
  study.standard = {"bytes=4,4096,8192,64KiB,300000,1MiB,12000000,2^28" + both, "bytes=1GiB"};
  study.full = {"bytes=64,1000,65537,100000,4MiB,64MiB,1GiB" + both};
  study.figures = {Figure::time("bytes"), Figure::throughput("bytes"), Figure::saturation("bytes")};
  study.host_bytes = [](const Point& point) { return 7 * point.number("bytes"); };
  race<OneCopy>(study, StrategyList<Pageable, Pinned, WriteCombined, RegisterInPlace, Managed,
                                    ManagedPrefetch, MappedKernel, ThreadedRelay>{});
  return run_study(study, argc, argv);
}
