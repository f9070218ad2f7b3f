// The median of some times, and how far it can be trusted.
#pragma once

#include <cstddef>
#include <vector>

namespace stratbench::bench {

/// With fewer samples than this, not even the extremes hold the median 95 times in 100.
inline constexpr size_t kSamplesForAnyNoise = 6;

/// A run this long evens out its own noise, and loading kernels and filling caches is lost in it.
inline constexpr double kLongSampleSeconds = 0.02;

struct Median {
  double value;
  double low;  ///< The 95% interval. Python's analysis/statistics.py draws the same one.
  double high;
};

/// `samples` are in seconds, and must not be empty.
Median median_of(std::vector<double> samples);

}  // namespace stratbench::bench
