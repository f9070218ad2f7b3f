// Stage 3 by a group of neighbouring lanes, so that no thread holds a whole series' sums.
#pragma once

#include <stratbench/core/sum.cuh>
#include <stratbench/fusion/job.cuh>

namespace stratbench::fusion {

/// Solves by Cholesky's method, and leaves beta in `b`. Lane r keeps rows r, r + Lanes, ... in
/// registers, and shuffles hand each finished column to the others.
template <int P, int Lanes = 8, class Real>
__device__ void solve_together(const Real* g, Real* b) {
  constexpr int kRows = (P + Lanes - 1) / Lanes;
  const int lane = lane_id() % Lanes;
  const auto from_row = [](Real value, int row) {
    return __shfl_sync(kAllLanes, value, row % Lanes, Lanes);
  };
  Real rows[kRows][P];
  Real right[kRows];
  Real scale[kRows] = {};
#pragma unroll
  for (int r = 0; r < kRows; ++r) {
    const int i = r * Lanes + lane;
    right[r] = i < P ? b[i] : 0;
#pragma unroll
    for (int j = 0; j < P; ++j) rows[r][j] = i < P && j <= i ? g[packed(i, j)] : 0;
  }
#pragma unroll
  for (int j = 0; j < P; ++j) {
    const Real reciprocal = rsqrt(from_row(rows[j / Lanes][j], j));
    const Real solved = from_row(right[j / Lanes], j) * reciprocal;
#pragma unroll
    for (int r = j / Lanes; r < kRows; ++r) {
      const int i = r * Lanes + lane;
      rows[r][j] = i > j ? rows[r][j] * reciprocal : 0;
      right[r] = i == j ? solved : right[r] - rows[r][j] * solved;
      if (i == j) scale[r] = reciprocal;
    }
#pragma unroll
    for (int k = j + 1; k < P; ++k) {
      const Real below = from_row(rows[k / Lanes][j], k);
#pragma unroll
      for (int r = k / Lanes; r < kRows; ++r) rows[r][k] -= rows[r][j] * below;
    }
  }
#pragma unroll
  for (int j = P - 1; j >= 0; --j) {
    Real known = 0;
#pragma unroll
    for (int r = j / Lanes; r < kRows; ++r) known += rows[r][j] * right[r];
#pragma unroll
    for (int mask = 1; mask < Lanes; mask *= 2) known += __shfl_xor_sync(kAllLanes, known, mask);
    if (lane == j % Lanes) b[j] = right[j / Lanes] = (right[j / Lanes] - known) * scale[j / Lanes];
  }
}

}  // namespace stratbench::fusion
