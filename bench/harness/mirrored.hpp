// An array on the host with a twin on the device, which is made only when a GPU strategy asks.
#pragma once

#include <stratbench/bench/harness/parallel.hpp>
#include <stratbench/bench/harness/study.hpp>
#include <stratbench/core/buffer.hpp>

#include <utility>
#include <vector>

namespace stratbench::bench {

template <class T>
class Mirrored {
 public:
  Mirrored() = default;
  explicit Mirrored(size_t size) : host_(zeroed_vector<T>(size)) {}
  explicit Mirrored(std::vector<T> values) : host_(std::move(values)) {}

  [[nodiscard]] size_t size() const { return host_.size(); }
  [[nodiscard]] size_t bytes() const { return size() * sizeof(T); }
  T& operator[](size_t index) { return host_[index]; }
  const T& operator[](size_t index) const { return host_[index]; }

  T* on(Side side) {
    if (side == Side::host) return host_.data();
    if (device_.data() == nullptr) device_ = DeviceBuffer<T>::copy_of(host_);
    return device_.data();
  }

  /// Brings the twin up to date after the host's values changed.
  void upload() {
    if (device_.data() != nullptr) device_.assign(host_.data());
  }

  /// Makes what a strategy wrote on `side` readable through [].
  void fetch(Side side) {
    if (side == Side::host) return;
    STRATBENCH_CHECK(cudaMemcpy(host_.data(), on(side), bytes(), cudaMemcpyDeviceToHost));
  }

  void poison(Side side) {
    if (side == Side::host) return poison_host(host_.data(), bytes());
    on(side);
    device_.fill_bytes(kPoison);
  }

 private:
  std::vector<T> host_;
  DeviceBuffer<T> device_;
};

}  // namespace stratbench::bench
