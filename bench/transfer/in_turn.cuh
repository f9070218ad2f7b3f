// A job of transfer in which the host and the device change the same buffer in turn. Each adds one
// to the first byte of every page, so a strategy that moves pages moves the whole buffer both ways.
#pragma once

#include <stratbench/bench/harness/clock/stopwatch.hpp>
#include <stratbench/bench/harness/noise.hpp>
#include <stratbench/bench/harness/race.cuh>
#include <stratbench/transfer/managed.cuh>

namespace stratbench::bench {

template <int = 0>
__global__ void add_to_each_page(char* data, size_t bytes) {
  const size_t first = grid_thread() * transfer::kPageBytes;
  if (first < bytes) ++data[first];
}

class InTurn : public WorkloadDefaults {
 public:
  explicit InTurn(const Point& point)
      : seed_(point.seed(kNoiseSeed)),
        ordinary_(zeroed_vector<char>(point.count("bytes"))),
        device_(ordinary_.size()),
        witness_(ordinary_.size()) {}

  /// Every run ends with a download, so that is the direction in which a strategy rests.
  transfer::Job job(const Info&) {
    return {ordinary_.data(), device_.data(), bytes(), transfer::Direction::to_host};
  }

  Work least_work() const {
    Work work{static_cast<double>(bytes()), static_cast<double>(bytes())};
    work.bytes_to_host = work.bytes_to_device = work.units;
    return work;
  }

  template <class Strategy>
  void poison(Strategy& strategy) {
    if constexpr (std::is_same_v<Strategy, transfer::Managed>) let_the_driver_adapt(strategy);
    STRATBENCH_CHECK(cudaMemset(strategy.device(), kPoison, bytes()));
    wait(nullptr);
    fill_with_noise(strategy.host(), bytes(), seed_);
  }

  template <class Strategy>
  void run(Strategy& strategy, cudaStream_t stream) {
    add_on_host(strategy.host(), 1);
    strategy.reverse();
    // Without a prefetch, it is the kernel's own faults that move managed memory.
    if (!std::is_same_v<Strategy, transfer::Managed>) strategy.run(stream);
    const auto grid = static_cast<int>(ceil_div(ceil_div(bytes(), transfer::kPageBytes), 256));
    launch(add_to_each_page<>, {grid, 256}, stream, strategy.device(), bytes());
    strategy.reverse();
    strategy.run(stream);
  }

  template <class Strategy>
  void check(Strategy& strategy) {
    for (const char* side : {strategy.device(), strategy.host()}) {
      witness_.assign(side);
      add_on_host(witness_.data(), -2);
      expect_noise(witness_.data(), bytes(), seed_);
    }
  }

 private:
  size_t bytes() const { return ordinary_.size(); }

  /// After a few dozen quick trips the driver stops moving a page, and maps it across the link. A
  /// trip of one page then takes a thirtieth of the time, which a loser's few samples would miss.
  void let_the_driver_adapt(transfer::Managed& managed) {
    constexpr double kSeconds = 0.03;
    for (const Stopwatch adapting; adapting.seconds() < kSeconds;) run(managed, nullptr);
  }

  void add_on_host(char* data, int addend) const {
    for (size_t byte = 0; byte < bytes(); byte += transfer::kPageBytes) {
      data[byte] = static_cast<char>(data[byte] + addend);
    }
  }

  uint64_t seed_;
  std::vector<char> ordinary_;
  DeviceBuffer<char> device_;
  PinnedBuffer<char> witness_;
};

}  // namespace stratbench::bench
