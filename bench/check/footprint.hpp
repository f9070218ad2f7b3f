// The part of a large array that a variant writes.
//
// To restore all of such an array between timed runs would push the variant's data out of L2, and a
// time that is called warm would be cold. So only what the variant has changed is put back.
#pragma once

#include <stratbench/bench/check/array.hpp>

#include <optional>

namespace stratbench::bench::checking {

class Footprint {
 public:
  /// Where the last run has changed the array on the device. Empty if the array is too small to
  /// disturb L2, or if most of it has changed, as the run has then disturbed L2 as much by itself.
  static std::optional<Footprint> of_last_run(Array& array);

  [[nodiscard]] const Array& array() const { return *array_; }
  void restore(cudaStream_t stream = cudaStreamLegacy) const;
  /// Whether the array is at its start now, which it is not if a run has written somewhere else.
  [[nodiscard]] bool restored_everything() const;

 private:
  Footprint(Array& array, DeviceBuffer<size_t> sectors);

  Array* array_;
  DeviceBuffer<size_t> sectors_;
};

}  // namespace stratbench::bench::checking
