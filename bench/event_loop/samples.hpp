// The counts of many trajectories at the model's sample times, printed as CSV.
#pragma once

#include <stratbench/bench/event_loop/network.hpp>

#include <cstdint>
#include <vector>

namespace stratbench::gillespie {

class Samples {
 public:
  /// With `each`, every sample is printed as it comes. Otherwise `finish` prints means and sds.
  Samples(const Network& network, bool each);

  void add(uint64_t trajectory, int sample, const double* counts);
  void finish() const;

 private:
  /// Welford's running moments, which stay exact for a count that never changes.
  struct Moments {
    double count = 0;
    double mean = 0;
    double squares = 0;
  };

  const Network& network_;
  bool each_;
  std::vector<Moments> moments_;
};

}  // namespace stratbench::gillespie
