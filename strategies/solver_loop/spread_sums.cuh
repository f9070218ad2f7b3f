// Adds up a pass's five sums together, with each lane of a warp carrying only one of them.
//
// Five sums over a warp, one after another, would take 25 shuffles of a double. Here two lanes
// swap half of what they hold in each step, which takes eight. A value is then "spread": lane l has
// sum number l % 8.
#pragma once

#include <stratbench/core/sum.cuh>
#include <stratbench/solver_loop/single_reduction.cuh>

namespace stratbench::solver_loop {

inline constexpr int kSums = sizeof(PassSums) / sizeof(double);
inline constexpr int kSpread = 8;

/// Whether this place of a spread array holds a sum. The others need not travel.
__device__ inline bool holds_a_sum(int index) { return index % kSpread < kSums; }

/// Adds up the lanes that carry the same sum.
__device__ inline double add_like_lanes(double value) {
  value += shuffle_xor(value, kSpread);
  return value + shuffle_xor(value, 2 * kSpread);
}

__device__ inline double spread_warp_sum(const PassSums& sums) {
  const auto keep_one = [](double low, double high, int bit) {
    const bool is_high = (lane_id() & bit) != 0;
    return (is_high ? high : low) + shuffle_xor(is_high ? low : high, bit);
  };
  const double first_four =
      keep_one(keep_one(sums.p_dot_q, sums.q_dot_w, 1), keep_one(sums.q_dot_z, sums.r_dot_z, 1), 2);
  double fifth = sums.r_dot_r + shuffle_xor(sums.r_dot_r, 1);
  fifth += shuffle_xor(fifth, 2);
  return add_like_lanes(keep_one(first_four, fifth, 4));
}

/// The spread total of `Groups` groups of eight that the whole warp can read.
template <int Groups>
__device__ double spread_sum_of(const double* values) {
  static_assert(Groups == 8 || Groups == 16);
  // Loads overlap, where each shuffle would wait for the last.
  const double* const mine = values + lane_id() % (Groups / 8 * kSpread);
  const auto two = [&](int first) { return mine[first * Groups] + mine[(first + 1) * Groups]; };
  const double sum = (two(0) + two(2)) + (two(4) + two(6));
  return Groups == 8 ? sum : sum + shuffle_xor(sum, kSpread);
}

/// Leaves each warp's spread value in `scratch`, ready for `spread_sum_of`.
__device__ inline void share_in_block(double spread, double* scratch) {
  if (lane_id() < kSpread) scratch[warp_id() * kSpread + lane_id()] = spread;
  __syncthreads();
}

__device__ inline PassSums gathered(double spread) {
  const auto from = [&](int lane) { return __shfl_sync(kAllLanes, spread, lane); };
  return {from(0), from(1), from(2), from(3), from(4)};
}

}  // namespace stratbench::solver_loop
