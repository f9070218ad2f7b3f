// The job of fusion: fit the same P basis functions to many series, by weighted least squares.
//
//   stage 1   w = 1 / sigma^2 and z = w y, for every sample
//   stage 2   the normal equations, G = X' W X and b = X' z: matrix products over the samples
//   stage 3   for each series, Cholesky's G = L L' and two triangular solves give beta
//   stage 4   chi2 = the sum of w (y - X beta)^2, from the data
//
// Arrays over series keep the series index fastest. `run` returns when beta and chi2 are ready.
// `rebind` takes other Series, and keeps the design.
// A strategy serves one thread and one stream at a time, on the device that it was constructed on.
#pragma once

#include <stratbench/core/device.cuh>

#include <cmath>
#include <cstddef>
#include <vector>

// Loops over the basis must unroll fully, or their arrays go to local memory without any spilling.
#ifdef __CUDA_ARCH__
#define STRATBENCH_UNROLL _Pragma("unroll")
#else
#define STRATBENCH_UNROLL
#endif

namespace stratbench::fusion {

inline constexpr int kSamples = 128;

/// Where G[i][j], with j <= i, is in a packed triangle.
__host__ __device__ constexpr int packed(int i, int j = 0) { return i * (i + 1) / 2 + j; }

template <class Real>
struct Series {
  const Real* y;      ///< kSamples by count.
  const Real* sigma;  ///< kSamples by count.
  Real* beta;         ///< P by count.
  Real* chi2;
  size_t count;

  void rebind(const Series& other) {
    require_same_sizes(count == other.count);
    *this = other;
  }
};

template <class Real, int P>
struct Job {
  std::vector<Real> design;  ///< X, kSamples by P. Read only by a strategy's constructor.
  Series<Real> series;

  /// K, with K[m][packed(i, j)] = X[m][i] X[m][j], so that G is the product of w and K.
  [[nodiscard]] std::vector<Real> products() const {
    std::vector<Real> values;
    for (int m = 0; m < kSamples; ++m) {
      for (int i = 0; i < P; ++i) {
        for (int j = 0; j <= i; ++j) values.push_back(design[m * P + i] * design[m * P + j]);
      }
    }
    return values;
  }

  /// The columns of K and then those of X, in panels of kSamples by `width`, padded with zeros.
  [[nodiscard]] std::vector<Real> panels(int width) const {
    std::vector<Real> values;
    const auto append = [&](const std::vector<Real>& matrix, int columns) {
      for (int first = 0; first < columns; first += width) {
        for (int m = 0; m < kSamples; ++m) {
          for (int column = first; column < first + width; ++column) {
            values.push_back(column < columns ? matrix[m * columns + column] : 0);
          }
        }
      }
    };
    append(products(), packed(P));
    append(design, P);
    return values;
  }
};

template <class Real>
__host__ __device__ Real reciprocal_root(Real value) {
#ifdef __CUDA_ARCH__
  return rsqrt(value);
#else
  return 1 / std::sqrt(value);
#endif
}

/// Stage 3 in one thread. `b` becomes beta; `g` becomes L, with reciprocals on its diagonal.
template <int P, class Real>
__host__ __device__ __forceinline__ void solve_normal_equations(Real (&g)[packed(P)],
                                                                Real (&b)[P]) {
  STRATBENCH_UNROLL
  for (int i = 0; i < P; ++i) {
    STRATBENCH_UNROLL
    for (int j = 0; j <= i; ++j) {
      Real rest = g[packed(i, j)];
      STRATBENCH_UNROLL
      for (int k = 0; k < j; ++k) rest -= g[packed(i, k)] * g[packed(j, k)];
      g[packed(i, j)] = j < i ? rest * g[packed(j, j)] : reciprocal_root(rest);
    }
    STRATBENCH_UNROLL
    for (int k = 0; k < i; ++k) b[i] -= g[packed(i, k)] * b[k];
    b[i] *= g[packed(i, i)];
  }
  STRATBENCH_UNROLL
  for (int i = P - 1; i >= 0; --i) {
    b[i] *= g[packed(i, i)];
    STRATBENCH_UNROLL
    for (int k = 0; k < i; ++k) b[k] -= g[packed(i, k)] * b[i];
  }
}

/// One sample's y - X beta, given its row of X.
template <int P, class Real>
__host__ __device__ __forceinline__ Real residual(Real y, const Real* row, const Real (&beta)[P]) {
  STRATBENCH_UNROLL
  for (int p = 0; p < P; ++p) y -= row[p] * beta[p];
  return y;
}

}  // namespace stratbench::fusion
