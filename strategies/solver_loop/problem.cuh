// The job of solver_loop: a pass is a list of phases. Each maps over the items, may write, and may
// end in a sum that later phases use.
//
//   for (state = start(); !done(state);)
//     for each phase: state = update(phase, state, sum of term(phase, i, state) over i);
//
// A problem is a trivially copyable view of arrays:
//
//   struct State { ... };                   small and trivially copyable
//   using Sum = double;                     any such type with a commutative +, where Sum{} is zero
//   static constexpr int kPhases = 3;
//   size_t size() const;
//   State start() const;
//   __host__ __device__ bool done(const State&) const;              asked before each pass
//
// and for each phase K, from 0:
//
//   __host__ __device__ Sum term(Phase<K>, size_t i, const State&) const;
//   __host__ __device__ State update(Phase<K>, State, Sum) const;
//
// A phase with no sum has a `term` that returns void, and no `update`. What a term writes is seen
// from the next phase on, so no other term of its own phase may read it. `update` and `done` may
// run on either side, and in many threads at once, so they must not touch the arrays.
//
// A problem may opt in to more, all __host__ __device__ and const:
//
//   term(Prologue, ...), update(Prologue, ...)    a phase that runs once, before the first pass
//   PrivateVectors<T, N> private_vectors()        vectors whose element i only item i touches
//
// With private vectors, every `term` takes a T& for each after the state, and must reach them in
// no other way. A strategy may then keep them on the chip.
//
// The strategies are those of reduce_loop, with the same rules. Their `run(stream)` returns a
// Progress, whose `state` is the last one.
#pragma once

#include <stratbench/reduce_loop/problem.cuh>

#include <cstdint>
#include <utility>

namespace stratbench::solver_loop {

using reduce_loop::StateOf;
using reduce_loop::SumOf;

template <int Number>
struct Phase {};
using Prologue = Phase<-1>;

template <class T, int Count>
struct PrivateVectors {
  using Element = T;
  static constexpr int kCount = Count;

  T* data[Count > 0 ? Count : 1];
};

template <class Problem>
struct Progress {
  StateOf<Problem> state;
  uint64_t passes;  ///< The passes that are complete.
  int phase;        ///< The phase that comes next.
};

namespace detail {
template <class P>
using Vectors = decltype(std::declval<const P&>().private_vectors());
template <class P>
using Phases = decltype(P::kPhases);
}  // namespace detail

template <class Problem>
__host__ __device__ auto private_vectors_of(const Problem& problem) {
  if constexpr (kCompiles<detail::Vectors, Problem>) {
    return problem.private_vectors();
  } else {
    return PrivateVectors<char, 0>{};
  }
}

template <class Problem>
using VectorsOf = decltype(private_vectors_of(std::declval<Problem>()));

namespace detail {
template <class P, int K, size_t... Vector>
__host__ __device__ auto call_term(const P& problem, Phase<K> phase, size_t i,
                                   const StateOf<P>& state,
                                   [[maybe_unused]] const VectorsOf<P>& vectors,
                                   [[maybe_unused]] size_t place, std::index_sequence<Vector...>)
    -> decltype(problem.term(phase, i, state, vectors.data[Vector][place]...)) {
  return problem.term(phase, i, state, vectors.data[Vector][place]...);
}

template <class P>
using EachVector = std::make_index_sequence<VectorsOf<P>::kCount>;

template <int K>
struct In {
  template <class P>
  using Term = decltype(call_term(std::declval<const P&>(), Phase<K>{}, 0,
                                  std::declval<StateOf<P>>(), VectorsOf<P>{}, 0, EachVector<P>{}));
  template <class P>
  using Update = decltype(std::declval<const P&>().update(Phase<K>{}, std::declval<StateOf<P>>(),
                                                          std::declval<SumOf<P>>()));
};
}  // namespace detail

template <class Problem>
inline constexpr int kFirstPhase = kCompiles<detail::In<-1>::Term, Problem> ? -1 : 0;

template <class Problem, int K>
inline constexpr bool kEndsInASum = !std::is_void_v<typename detail::In<K>::template Term<Problem>>;

/// Item i's term in one phase. Its private values are at `place` in `vectors`.
template <class Problem, int K>
__host__ __device__ SumOf<Problem> term_of(const Problem& problem, Phase<K> phase, size_t i,
                                           const StateOf<Problem>& state,
                                           const VectorsOf<Problem>& vectors, size_t place) {
  constexpr detail::EachVector<Problem> each;
  if constexpr (kEndsInASum<Problem, K>) {
    return detail::call_term(problem, phase, i, state, vectors, place, each);
  } else {
    detail::call_term(problem, phase, i, state, vectors, place, each);
    return {};
  }
}

/// Returns `body(Phase<phase>{})`, so that a loop over the items has no branch on the phase.
#pragma nv_exec_check_disable
template <class Problem, int K = kFirstPhase<Problem>, class Body>
__host__ __device__ auto in_phase([[maybe_unused]] int phase, Body body) {
  if constexpr (K + 1 < Problem::kPhases) {
    if (phase != K) return in_phase<Problem, K + 1>(phase, body);
  }
  return body(Phase<K>{});
}

namespace detail {
template <class P, int K>
constexpr bool has_phases_from() {
  if constexpr (K == P::kPhases) {
    return true;
  } else if constexpr (!kCompiles<In<K>::template Term, P>) {
    static_assert(
        kNever<Phase<K>>,
        "a phase lacks: term(Phase<K>, size_t, const State&, T& for each private vector)");
  } else if constexpr (kEndsInASum<P, K> != kCompiles<In<K>::template Update, P>) {
    static_assert(
        kNever<Phase<K>>,
        "a phase has State update(Phase<K>, State, Sum) if and only if its term returns a Sum");
  } else {
    return has_phases_from<P, K + 1>();
  }
  return false;
}
}  // namespace detail

/// Whether the problem has every member. If not, the compiler names the first that it lacks.
template <class P>
constexpr bool is_complete() {
  if constexpr (!member::has_state_members<P>()) {
    return false;
  } else if constexpr (!kCompiles<detail::Phases, P>) {
    static_assert(kNever<P>, "the problem lacks: static constexpr int kPhases");
  } else {
    return detail::has_phases_from<P, kFirstPhase<P>>();
  }
  return false;
}

}  // namespace stratbench::solver_loop
