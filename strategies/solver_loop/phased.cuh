// A loop of several phases as a problem of reduce_loop, whose every pass is one phase of ours.
// That is how this pattern gets reduce_loop's strategies without a copy of any.
#pragma once

#include <stratbench/reduce_loop/cpu_single.cuh>
#include <stratbench/reduce_loop/device_passes.cuh>
#include <stratbench/solver_loop/problem.cuh>

namespace stratbench::solver_loop {

/// As much of a reduce_loop problem as summing one phase needs.
template <class Problem, class Which>
struct OnePhase {
  using State = StateOf<Problem>;
  using Sum = SumOf<Problem>;

  Problem problem;

  __host__ __device__ Sum term(size_t i, const State& state) const {
    return term_of(problem, Which{}, i, state, private_vectors_of(problem), i);
  }
};

/// What the strategies are constructed from. A problem converts to it.
template <class Problem>
struct Phased {
  static_assert(is_complete<Problem>());
  using State = Progress<Problem>;
  using Sum = SumOf<Problem>;

  Problem problem;
  uint64_t most_passes;

  // NOLINTNEXTLINE(google-explicit-constructor): strategies are to take a plain problem too.
  Phased(const Problem& the_problem, uint64_t limit = UINT64_MAX)
      : problem(the_problem), most_passes(limit) {}

  // NOLINTNEXTLINE(google-explicit-constructor): a user's own strategy takes the plain problem.
  operator const Problem&() const { return problem; }

  [[nodiscard]] size_t size() const { return problem.size(); }
  [[nodiscard]] State start() const { return {problem.start(), 0, kFirstPhase<Problem>}; }

  [[nodiscard]] __host__ __device__ bool done(const State& at) const {
    return at.phase == 0 && (at.passes >= most_passes || problem.done(at.state));
  }

  [[nodiscard]] __host__ __device__ State update(const State& at, const Sum& sum) const {
    return in_phase<Problem>(at.phase, [&](auto phase) { return after(phase, at, sum); });
  }

  // These two take the place of reduce_loop's, which would ask for the phase at every item.
  friend __device__ Sum strided_sum(const Phased& loop, const State& at, size_t first,
                                    size_t stride, size_t size) {
    return loop.sum_on_device(at, first, stride, size);
  }
  friend Sum vectorised_sum(const Phased& loop, const State& at, size_t begin, size_t end) {
    return loop.sum_on_host(at, begin, end);
  }

 private:
  [[nodiscard]] __device__ Sum sum_on_device(const State& at, size_t first, size_t stride,
                                             size_t size) const {
    return in_phase<Problem>(at.phase, [&](auto phase) {
      const OnePhase<Problem, decltype(phase)> one{problem};
      Sum sum{};
      // These terms write, so unrolling would not let their loads overlap. It would cost registers.
#pragma unroll 1
      for (size_t i = first; i < size; i += stride) sum = sum + one.term(i, at.state);
      return sum;
    });
  }

  [[nodiscard]] Sum sum_on_host(const State& at, size_t begin, size_t end) const {
    return in_phase<Problem>(at.phase, [&](auto phase) {
      const OnePhase<Problem, decltype(phase)> one{problem};
      return reduce_loop::vectorised_sum(one, at.state, begin, end);
    });
  }

  template <int K>
  __host__ __device__ State after([[maybe_unused]] Phase<K> phase, State at,
                                  [[maybe_unused]] const Sum& sum) const {
    if constexpr (kEndsInASum<Problem, K>) at.state = problem.update(phase, at.state, sum);
    at.phase = (K + 1) % Problem::kPhases;
    at.passes += K + 1 == Problem::kPhases;
    return at;
  }
};

}  // namespace stratbench::solver_loop

template <class Problem>
inline constexpr int
    stratbench::reduce_loop::kKernelsPerPass<stratbench::solver_loop::Phased<Problem>> =
        Problem::kPhases;
