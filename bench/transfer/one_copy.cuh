// The usual job of transfer: one copy of noise, between buffers that already exist.
#pragma once

#include <stratbench/bench/harness/noise.hpp>
#include <stratbench/bench/harness/race.cuh>
#include <stratbench/transfer/managed.cuh>

namespace stratbench::bench {

class OneCopy : public WorkloadDefaults {
  using Direction = transfer::Direction;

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

  transfer::Job job(const Info&) { return {ordinary_.data(), device_.data(), bytes(), direction_}; }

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
    if constexpr (std::is_base_of_v<transfer::Managed, Strategy>) {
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

}  // namespace stratbench::bench
