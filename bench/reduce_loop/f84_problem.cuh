// The F84 distance as a reduce_loop problem. A term is one site's share of the slope of the
// log-likelihood. The search steps up while the slope is positive, and halves back when it is not.
#pragma once

#include <stratbench/core/quotient.cuh>

#include <cmath>
#include <cstddef>

namespace stratbench::f84 {

template <class Real>
struct Search {
  using Sum = Real;

  struct State {
    double time;
    double step;
    int passes;
  };

  struct Site {
    Real no_event;
    Real within_class;
    Real general;
    Real weight;
  };

  /// The chances of each kind of history at this time, and how fast two of them fall.
  struct Histories {
    Real no_event;
    Real within_class;
    Real general;
    Real no_event_fall;
    Real no_general_fall;
  };

  const Real* columns;  ///< The four members of Site, one array after another.
  size_t sites;
  size_t pitch;
  Real general_share;
  int most_passes;
  double least_step;

  size_t size() const { return sites; }
  State start() const { return {0.1, 0.1, 0}; }

  __host__ __device__ Site item(size_t i) const {
    return {columns[i], columns[pitch + i], columns[2 * pitch + i], columns[3 * pitch + i]};
  }

  __host__ __device__ Histories coefficients(const State& state) const {
    if (state.time <= 0) return {1, 1, 1, 0, 0};
    const auto time = static_cast<Real>(state.time);
    const Real any_event = -std::expm1(-time);
    const Real general = -std::expm1(-general_share * time);
    return {1 - any_event, any_event - general, general, 1 - any_event,
            (1 - general) * general_share};
  }

  __host__ __device__ Sum term(const Site& site, const Histories& at) const {
    const Real change = at.no_event_fall * (site.within_class - site.no_event) +
                        at.no_general_fall * (site.general - site.within_class);
    const Real likelihood = site.no_event * at.no_event + site.within_class * at.within_class +
                            site.general * at.general;
    return quotient(site.weight * change, likelihood);
  }

  __host__ __device__ bool decide(const State&, Sum slope) const { return slope < 0; }

  __host__ __device__ State advance(State state, bool too_far) const {
    const double step = std::fabs(state.step) * (too_far ? -0.5 : 1.0);
    return {state.time + step, step, state.passes + 1};
  }

  __host__ __device__ State update(State state, Sum slope) const {
    return advance(state, decide(state, slope));
  }

  __host__ __device__ bool done(const State& state) const {
    return state.passes >= most_passes || std::fabs(state.step) <= least_step;
  }
};

}  // namespace stratbench::f84
