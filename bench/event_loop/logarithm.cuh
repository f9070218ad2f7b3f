// The reciprocal of a logarithm, in a form that a CPU's compiler can vectorise: it has no branch
// and no library call. It also has only one division, which is the slowest vector instruction.
#pragma once

#include <stratbench/bench/event_loop/event.hpp>
#include <stratbench/core/quotient.cuh>

#include <cmath>
#include <cstdint>

namespace stratbench::gillespie {

/// -1 / log(x), for a normal number between 0 and 1. The relative error is under 2e-15.
__host__ __device__ inline double minus_one_over_log(double x) {
#ifdef __CUDA_ARCH__
  return quotient(-1.0, log(x));
#else
  // Split x into m * 2^k, with m between the square roots of 1/2 and of 2.
  constexpr uint64_t kOne = 0x3FF0000000000000;
  constexpr uint64_t kRootOfHalf = 0x3FE6A09E667F3BCD;
  constexpr uint64_t kTwoTo52 = 0x4330000000000000;
  const auto bits = with_same_bits<uint64_t>(x);
  const uint64_t exponent = (bits + (kOne - kRootOfHalf)) >> 52U;
  const auto m = with_same_bits<double>(bits - (exponent << 52U) + kOne);
  // Before AVX-512, no vector instruction converts a 64-bit integer, so it is put in a mantissa.
  const double k = with_same_bits<double>(kTwoTo52 | exponent) - (0x1p52 + 1023);

  // This is the Pade approximant of log(1 + f) of degree 8, as a numerator and a denominator.
  const double f = m - 1;
  constexpr double kAbove[] = {761, 34632, 429660, 2288440, 6156150, 8768760, 6306300, 1801800};
  constexpr double kBelow[] = {140,      10080,    176400,  1293600, 4851000,
                               10090080, 11771760, 7207200, 1801800};
  double above = kAbove[0];
  double below = kBelow[0];
  for (int i = 1; i < 8; ++i) above = above * f + kAbove[i];
  for (int i = 1; i < 9; ++i) below = below * f + kBelow[i];
  return below / (k * -M_LN2 * below - f * above);
#endif
}

}  // namespace stratbench::gillespie
