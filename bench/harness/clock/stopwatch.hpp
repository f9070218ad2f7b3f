// The two clocks that the harness reads.
#pragma once

#include <algorithm>
#include <chrono>
#include <ctime>

namespace stratbench::bench {

/// Wall time since it was made.
class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// A sleep would last far longer than was asked.
inline void spin_for_seconds(double seconds) {
  for (const Stopwatch waiting; waiting.seconds() < seconds;) {
  }
}

inline double process_cpu_seconds() {
  timespec now{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

/// The least by which that clock moves. Some sandboxes count CPU time in ticks of 10 ms.
inline double cpu_clock_step_seconds() {
  static const double step = [] {
    double least = 1;
    double last = process_cpu_seconds();
    for (int steps = 0; steps < 3;) {
      const double now = process_cpu_seconds();
      if (now == last) continue;
      least = std::min(least, now - last);
      last = now;
      ++steps;
    }
    return least;
  }();
  return step;
}

}  // namespace stratbench::bench
