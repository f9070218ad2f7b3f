#include <stratbench/bench/check/array.hpp>
#include <stratbench/bench/harness/errors.hpp>
#include <stratbench/bench/harness/parallel.hpp>
#include <stratbench/core/stream.hpp>

#include <algorithm>
#include <array>
#include <utility>

namespace stratbench::bench {
namespace {

/// A multiple of 256, so that an array is aligned as cudaMalloc would align it.
constexpr size_t kMarginBytes = 4096;

void copy(void* to, const void* from, size_t bytes) {
  STRATBENCH_CHECK(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
  wait(nullptr);
}

void fill_with_poison(void* on_device, size_t bytes) {
  STRATBENCH_CHECK(cudaMemset(on_device, kPoison, bytes));
  wait(nullptr);
}

}  // namespace

Array::Array(Description description, bool has_gpu)
    : description_(std::move(description)),
      was_given_values_(description_.values != nullptr || description_.users_own != nullptr) {
  if (description_.role != Role::scratch || was_given_values_) {
    start_ = zeroed_vector<char>(bytes());
  }
  if (description_.values != nullptr) std::memcpy(start_.data(), description_.values, bytes());
  if (!has_gpu) return;
  if (description_.users_own != nullptr) {
    device_ = static_cast<char*>(description_.users_own);
    STRATBENCH_CHECK(cudaDeviceSynchronize());
    copy(start_.data(), device_, bytes());
  } else {
    with_margins_ = DeviceBuffer<char>(bytes() + 2 * kMarginBytes);
    with_margins_.fill_bytes(kPoison);
    device_ = with_margins_.data() + kMarginBytes;
    copy(device_, start_.data(), start_.size());
  }
  upload_start();
}

void* Array::pointer() { return device_ != nullptr ? device_ : on_host(); }

void* Array::on_host() {
  if (description_.role == Role::input) return start_.data();
  if (!std::exchange(is_used_on_host_, true)) {
    host_ = start_;
    host_.resize(bytes());
  }
  return host_.data();
}

void Array::restore(bool on_cpu) {
  if (!is_restored()) return;
  if (on_cpu) {
    std::copy(start_.begin(), start_.end(), static_cast<char*>(on_host()));
  } else {
    copy(device_, device_start_.data(), bytes());
  }
}

void Array::poison(bool on_cpu) {
  const bool has_no_start = description_.role == Role::scratch && !was_given_values_;
  if (on_cpu) {
    if (has_no_start) poison_host(host_.data(), host_.size());
  } else if (with_margins_.data() != nullptr) {
    fill_with_poison(with_margins_.data(), kMarginBytes + (has_no_start ? bytes() : 0));
    fill_with_poison(device_ + bytes(), kMarginBytes);
  }
}

void Array::start_from(float number) {
  for (size_t at = 0; at < bytes(); at += description_.element_bytes) {
    description_.element.write(&start_[at], number);
  }
  if (device_ != nullptr) upload_start();
}

const std::vector<char>& Array::fetch(bool on_cpu) {
  void* const to = on_host();
  if (!on_cpu) copy(to, device_, bytes());
  return host_;
}

void Array::check_margins() const {
  if (with_margins_.data() == nullptr) return;
  for (const bool after : {false, true}) {
    std::array<unsigned char, kMarginBytes> margin{};
    copy(margin.data(), after ? device_ + bytes() : with_margins_.data(), margin.size());
    if (std::count(margin.begin(), margin.end(), kPoison) == kMarginBytes) continue;
    throw WrongAnswer(text("it writes ", after ? "past the end" : "before the start", " of ",
                           description_.name, ", which has ", description_.count, " elements"));
  }
}

bool Array::is_restored() const {
  return description_.role == Role::output ||
         (description_.role == Role::scratch && was_given_values_);
}

void Array::upload_start() {
  if (!is_restored()) return;
  if (device_start_.data() == nullptr) device_start_ = DeviceBuffer<char>(bytes());
  device_start_.assign(start_.data());
}

}  // namespace stratbench::bench
