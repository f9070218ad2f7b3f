// Tells whether memory is as it was, where it lies. That takes microseconds on the device, so
// hundreds of runs can be checked, and only an answer that is new has to come to the host.
#pragma once

#include <stratbench/bench/check/array.hpp>

#include <cstdint>
#include <vector>

namespace stratbench::bench::checking {

/// Some stretches of memory, all on one side.
class Region {
 public:
  Region(Side side, const std::vector<Span>& spans);

  /// Waits for the default stream.
  [[nodiscard]] uint64_t fingerprint() const;

 private:
  Side side_;
  std::vector<Span> pieces_;
  size_t bytes_ = 0;
  DeviceBuffer<Span> pieces_on_device_;
  DeviceBuffer<unsigned long long> sum_;
};

/// The same for any order of these elements, on the host.
uint64_t fingerprint_in_any_order(const std::vector<char>& elements, size_t element_bytes);

}  // namespace stratbench::bench::checking
