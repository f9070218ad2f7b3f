// A few thousand of an array's values, which stand for all of them.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

namespace stratbench::bench::checking {

/// The values of `measure(index)` that are finite and not zero, in ascending order. The stride is
/// odd, so that it meets every column of a grid. A sparse array is searched element by element.
template <class Measure>
std::vector<double> sample_of(size_t length, Measure measure) {
  constexpr size_t kEnough = 4096;
  std::vector<double> values;
  for (const size_t stride : {length / kEnough | 1U, size_t{1}}) {
    values.clear();
    for (size_t index = 0; index < length && values.size() < 2 * kEnough; index += stride) {
      const double value = measure(index);
      if (value != 0 && std::isfinite(value)) values.push_back(value);
    }
    if (values.size() >= 16 || stride == 1) break;
  }
  std::sort(values.begin(), values.end());
  return values;
}

inline double quantile(const std::vector<double>& ascending, double share) {
  if (ascending.empty()) return 0;
  return ascending[static_cast<size_t>(share * static_cast<double>(ascending.size() - 1))];
}

}  // namespace stratbench::bench::checking
