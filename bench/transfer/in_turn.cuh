// A job of transfer in which the host and the device change the same buffer in turn. The host adds
// one to the first byte of every page, which takes it little time. A kernel then adds one to every
// byte, so the whole buffer crosses the link both ways, whether it is copied, moved or mapped.
#pragma once

#include <stratbench/bench/harness/clock/stopwatch.hpp>
#include <stratbench/bench/harness/noise.hpp>
#include <stratbench/bench/harness/race.cuh>
#include <stratbench/transfer/managed_prefetch.cuh>
#include <stratbench/transfer/pageable.cuh>
#include <stratbench/transfer/zero_copy.cuh>

namespace stratbench::bench {

template <int = 0>
__global__ void add_to_each_byte(char* data, size_t bytes) {
  constexpr unsigned kOnes = 0x01010101;
  auto* const words = reinterpret_cast<uint4*>(data);
  const size_t count = bytes / sizeof(uint4);
  for (size_t i = grid_thread(); i < count; i += grid_threads()) {
    const uint4 word = words[i];
    words[i] = {__vadd4(word.x, kOnes), __vadd4(word.y, kOnes), __vadd4(word.z, kOnes),
                __vadd4(word.w, kOnes)};
  }
  const size_t left_over = count * sizeof(uint4) + grid_thread();
  if (left_over < bytes) ++data[left_over];
}

class InTurn : public WorkloadDefaults {
 public:
  explicit InTurn(const Point& point)
      : seed_(point.seed(kNoiseSeed)),
        ordinary_(zeroed_vector<char>(point.count("bytes"))),
        device_(ordinary_.size()),
        witness_(ordinary_.size()),
        shape_{grid_for(add_to_each_byte<>, bytes() / sizeof(uint4), 256), 256} {}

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
    add_on_host(strategy.host(), 1, transfer::kPageBytes);
    strategy.reverse();
    upload(strategy, stream);
    launch(add_to_each_byte<>, shape_, stream, strategy.device(), bytes());
    strategy.reverse();
    strategy.run(stream);
  }

  template <class Strategy>
  void check(Strategy& strategy) {
    for (const char* side : {strategy.device(), strategy.host()}) {
      witness_.assign(side);
      add_on_host(witness_.data(), -1, transfer::kPageBytes);
      add_on_host(witness_.data(), -1, 1);
      expect_noise(witness_.data(), bytes(), seed_);
    }
  }

 private:
  size_t bytes() const { return ordinary_.size(); }

  /// The kernel follows in the same stream, so a strategy waits here only if it has no other way.
  template <class Strategy>
  void upload(Strategy& strategy, cudaStream_t stream) const {
    if constexpr (kCanEnqueue<Strategy>) {
      strategy.enqueue(stream);
    } else {
      strategy.run(stream);
    }
  }

  void upload(transfer::Pageable& pageable, cudaStream_t stream) const {
    copy_async(pageable.device(), pageable.host(), bytes(), stream);
  }

  void upload(transfer::ManagedPrefetch& managed, cudaStream_t stream) const {
    managed.enqueue_move(transfer::Direction::to_device, stream);
  }

  /// With these two, it is the kernel's own loads that fetch the bytes.
  void upload(transfer::Managed&, cudaStream_t) const {}
  void upload(transfer::ZeroCopy&, cudaStream_t) const {}

  /// After a few dozen quick trips the driver stops moving a page, and maps it across the link. A
  /// trip of one page then takes a thirtieth of the time, which a loser's few samples would miss.
  void let_the_driver_adapt(transfer::Managed& managed) {
    constexpr double kSeconds = 0.03;
    for (const Stopwatch adapting; adapting.seconds() < kSeconds;) run(managed, nullptr);
  }

  void add_on_host(char* data, int addend, size_t stride) const {
    for (size_t byte = 0, end = bytes(); byte < end; byte += stride) {
      data[byte] = static_cast<char>(data[byte] + addend);
    }
  }

  uint64_t seed_;
  std::vector<char> ordinary_;
  DeviceBuffer<char> device_;
  PinnedBuffer<char> witness_;
  Shape shape_;
};

}  // namespace stratbench::bench
