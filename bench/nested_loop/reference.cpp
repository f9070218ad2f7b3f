#include <stratbench/bench/harness/parallel.hpp>
#include <stratbench/bench/nested_loop/reference.hpp>

#include <cmath>

namespace stratbench::nested_loop {

std::vector<std::pair<double, double>> reference_rule(int n) {
  std::vector<std::pair<double, double>> rule(n);
  bench::parallel_for(rule.size(), 64, [&](size_t j) {
    long double x = std::cos(M_PIl * (j + 0.75L) / (n + 0.5L));
    long double slope = 0;
    for (long double step = 1; std::abs(step) > 1e-18L;) {
      long double lower = 0;
      long double value = 1;
      for (int k = 1; k <= n; ++k) {
        lower = std::exchange(value, ((2 * k - 1) * x * value - (k - 1) * lower) / k);
      }
      slope = n * (lower - x * value) / (1 - x * x);
      step = value / slope;
      x -= step;
    }
    rule[j] = {static_cast<double>(x), static_cast<double>(2 / ((1 - x * x) * slope * slope))};
  });
  return rule;
}

}  // namespace stratbench::nested_loop
