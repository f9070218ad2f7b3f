// A job of transfer that starts with no buffers. It allocates both sides, lets the sender write its
// own side, and copies. Freeing the buffers of the run before stands in for freeing its own.
#pragma once

#include <stratbench/bench/harness/noise.hpp>
#include <stratbench/bench/harness/race.cuh>
#include <stratbench/transfer/managed.cuh>

#include <memory>
#include <optional>

namespace stratbench::bench {

/// Builds `Strategy` anew in every run. The given job's sending side holds the bytes to send.
template <class Strategy>
class Allocating {
  static constexpr bool kHasKnob = Strategy::info.knob.name != nullptr;

 public:
  static constexpr Info info = Strategy::info;

  explicit Allocating(const transfer::Job& source, int setting = 0)
      : source_(source), setting_(setting) {
    allocate();
  }

  [[nodiscard]] char* host() const { return strategy_->host(); }
  [[nodiscard]] char* device() const { return strategy_->device(); }

  void run(cudaStream_t stream) {
    strategy_.reset();
    ordinary_.reset();
    on_device_ = {};
    allocate();
    if (source_.direction == transfer::Direction::to_host) {
      copy_async(device(), source_.device, source_.bytes, stream);
    } else {
      std::memcpy(host(), source_.host, source_.bytes);
    }
    strategy_->run(stream);
  }

 private:
  /// Only what the strategy does not bring with it.
  void allocate() {
    if ((info.gives_up & gives_up::own_buffer) == 0) ordinary_.reset(new char[source_.bytes]);
    if (!std::is_base_of_v<transfer::Managed, Strategy>) {
      on_device_ = DeviceBuffer<char>(source_.bytes);
    }
    const transfer::Job job{ordinary_.get(), on_device_.data(), source_.bytes, source_.direction};
    if constexpr (kHasKnob) {
      strategy_.emplace(job, setting_);
    } else {
      strategy_.emplace(job);
    }
  }

  transfer::Job source_;
  int setting_;
  std::unique_ptr<char[]> ordinary_;
  DeviceBuffer<char> on_device_;
  std::optional<Strategy> strategy_;
};

template <class... Strategies>
StrategyList<Allocating<Strategies>...> allocating(StrategyList<Strategies...> /*strategies*/) {
  return {};
}

class WithAllocation : public WorkloadDefaults {
 public:
  explicit WithAllocation(const Point& point)
      : seed_(point.seed(kNoiseSeed)),
        to_host_(point.is("direction", "to_host")),
        noise_(zeroed_vector<char>(point.count("bytes"))),
        witness_(to_host_ ? 0 : noise_.size()) {
    fill_with_noise(noise_.data(), noise_.size(), seed_);
    if (to_host_) noise_on_device_ = DeviceBuffer<char>::copy_of(noise_);
  }

  transfer::Job job(const Info&) {
    return {noise_.data(), noise_on_device_.data(), noise_.size(),
            to_host_ ? transfer::Direction::to_host : transfer::Direction::to_device};
  }

  Work least_work() const {
    Work work{static_cast<double>(noise_.size()), static_cast<double>(noise_.size())};
    (to_host_ ? work.bytes_to_host : work.bytes_to_device) = work.units;
    return work;
  }

  /// An allocator may hand out the last run's buffers again, with the right answer still in them.
  template <class Strategy>
  void poison(Strategy& strategy) {
    poison_host(strategy.host(), noise_.size());
    STRATBENCH_CHECK(cudaMemset(strategy.device(), kPoison, noise_.size()));
    wait(nullptr);
  }

  template <class Strategy>
  void check(Strategy& strategy) {
    if (!to_host_) witness_.assign(strategy.device());
    expect_noise(to_host_ ? strategy.host() : witness_.data(), noise_.size(), seed_);
  }

 private:
  uint64_t seed_;
  bool to_host_;
  std::vector<char> noise_;
  DeviceBuffer<char> noise_on_device_;
  PinnedBuffer<char> witness_;
};

}  // namespace stratbench::bench
