// The generator behind every seeded input. It gives the same bytes on every platform, which the
// standard library's distributions do not.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

namespace stratbench::bench {

class SplitMix {
 public:
  __host__ __device__ explicit SplitMix(uint64_t seed) : state_(seed) {}

  /// An independent generator for one item, so that threads can make inputs in any order.
  static SplitMix for_item(uint64_t seed, uint64_t item) { return SplitMix(at(seed, item)); }

  /// Output number `index` of the generator with this seed, without the ones before it.
  __host__ __device__ static uint64_t at(uint64_t seed, uint64_t index) {
    return SplitMix(seed + index * kGolden).next();
  }

  __host__ __device__ uint64_t next() {
    uint64_t mixed = state_ += kGolden;
    mixed = (mixed ^ mixed >> 30U) * 0xBF58476D1CE4E5B9;
    mixed = (mixed ^ mixed >> 27U) * 0x94D049BB133111EB;
    return mixed ^ mixed >> 31U;
  }

  /// In [0, 1).
  double uniform() { return static_cast<double>(next() >> 11U) * 0x1p-53; }
  double between(double low, double high) { return low + (high - low) * uniform(); }
  uint64_t below(uint64_t bound) { return next() % bound; }

 private:
  static constexpr uint64_t kGolden = 0x9E3779B97F4A7C15;
  uint64_t state_;
};

}  // namespace stratbench::bench
