// Weights that change a few at a time, from which one is picked in proportion to its size.
//
// Each node holds the sum of 8 below it, which share a cache line. A sum is always added up afresh,
// never corrected by a difference, so rounding cannot build up over a long run.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace stratbench::event_loop {

class SumTree {
 public:
  explicit SumTree(size_t weights) {
    do {
      weights = std::max<size_t>(1, (weights + kWays - 1) / kWays);
      levels_.emplace_back(weights * kWays);
    } while (weights > 1);
  }

  /// Gives each of these indices its `weight(index)`, which is >= 0. Returns the new total.
  template <class Index, class Weight>
  double update(const Index* indices, size_t count, Weight weight) {
    double* below = levels_[0].data();
    for (size_t i = 0; i < count; ++i) below[indices[i]] = weight(indices[i]);
    for (size_t level = 1; level < levels_.size(); ++level) {
      double* const sums = levels_[level].data();
      const auto add_up = [&](size_t node) { sums[node] = sum_of(below + node * kWays); };
      const size_t nodes = levels_[level - 1].size() / kWays;
      if (count < nodes) {
        for (size_t i = 0; i < count; ++i) add_up(size_t{indices[i]} >> kWayBits * level);
      } else {
        for (size_t node = 0; node < nodes; ++node) add_up(node);
      }
      below = sums;
    }
    return sum_of(levels_.back().data());
  }

  /// The first index at which the running sum passes `target`. Its weight is never 0, unless all
  /// are.
  [[nodiscard]] size_t find(double target) const {
    size_t node = 0;
    for (auto level = levels_.rbegin(); level != levels_.rend(); ++level) {
      const double* const weights = level->data() + node * kWays;
      // Counting has no branch to mispredict, as a search for a random place would.
      double before[kWays + 1];
      before[0] = 0;
      size_t way = 0;
      for (size_t i = 0; i < kWays; ++i) {
        before[i + 1] = before[i] + weights[i];
        way += before[i + 1] <= target ? 1 : 0;
      }
      // Rounding can put the target just past the last weight.
      while (way == kWays || (way > 0 && weights[way] == 0)) --way;
      target -= before[way];
      node = node * kWays + way;
    }
    return node;
  }

 private:
  static constexpr size_t kWayBits = 3;
  static constexpr size_t kWays = 1U << kWayBits;

  static double sum_of(const double* w) {
    return ((w[0] + w[1]) + (w[2] + w[3])) + ((w[4] + w[5]) + (w[6] + w[7]));
  }

  std::vector<std::vector<double>> levels_;
};

}  // namespace stratbench::event_loop
