// monolithic_capped: the monolithic kernel, compiled with a limit on its registers.
//
// Fewer registers let more threads be resident, to hide the latency of memory. What no longer fits
// is spilled, and that is more traffic to hide.
//
// It pays at best when the cap is only a little below what the kernel wants. A cap far below that
// is very slow.
#pragma once

#include <stratbench/fusion/monolithic.cuh>

namespace stratbench::fusion {

template <class Real, int P>
struct MonolithicCapped : Monolithic<Real, P> {
  static constexpr Info info{"monolithic_capped",
                             "One kernel, under a cap on its registers",
                             needs::nothing,
                             gives_up::nothing,
                             {"cap", 128, 64, 192, 64}};

  explicit MonolithicCapped(const Job<Real, P>& job, int cap = info.knob.preset)
      : Monolithic<Real, P>(job, info.knob.checked(cap) == 64 ? fit_whole_series<Real, P, 64>
                                 : cap == 128                 ? fit_whole_series<Real, P, 128>
                                                              : fit_whole_series<Real, P, 192>) {}
};

}  // namespace stratbench::fusion
