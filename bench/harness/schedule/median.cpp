#include <stratbench/bench/harness/schedule/median.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace stratbench::bench {
namespace {

/// How many samples may be left out at each end. Whatever the noise, each sample falls below the
/// true median as a coin falls heads.
size_t samples_outside_interval(size_t count) {
  const auto tosses = static_cast<double>(count);
  double log_chance = -tosses * std::log(2.0);
  double tail = 0;
  for (size_t heads = 0;; ++heads) {
    tail += std::exp(log_chance);
    if (tail > 0.025) return heads - 1;
    log_chance += std::log(static_cast<double>(count - heads) / static_cast<double>(heads + 1));
  }
}

}  // namespace

Median median_of(std::vector<double> samples) {
  std::sort(samples.begin(), samples.end());
  const size_t count = samples.size();
  const double median = (samples[(count - 1) / 2] + samples[count / 2]) / 2;
  if (count < (samples.front() > kLongSampleSeconds ? 2U : 3U)) {
    return {median, 0, std::numeric_limits<double>::infinity()};
  }
  if (count < kSamplesForAnyNoise) {
    // For two samples Student's interval would need 6.4, but only normal noise keeps to that.
    const double reach = std::pow(samples.back() / samples.front(), count == 2 ? 8 : 2);
    return {median, median / reach, median * reach};
  }
  const size_t outside = samples_outside_interval(count);
  return {median, samples[outside], samples[count - 1 - outside]};
}

}  // namespace stratbench::bench
