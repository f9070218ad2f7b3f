// The job of reduce_loop: sum many terms, decide from the sum, and repeat until done.
//
//   for (state = start(); !done(state);) state = update(state, sum of term(i, state) over i);
//
// A problem is a trivially copyable view of arrays:
//
//   struct State { ... };                   small and trivially copyable
//   using Sum = double;                     any such type with a commutative +, where Sum{} is zero
//   size_t size() const;
//   State start() const;
//   __host__ __device__ Sum term(size_t i, const State&) const;   may write; seen in the next pass
//   __host__ __device__ State update(State, Sum) const;
//   __host__ __device__ bool done(const State&) const;
//
// `size` and `start` run on the host. `update` and `done` may run on either side, and in many
// threads at once, so they must not touch the arrays. `term` never runs on a state that is done.
//
// A problem may opt in to more, all __host__ __device__ and const:
//
//   C coefficients(const State&)     work shared by a pass's terms; `term` then takes C for State
//   I item(size_t i)                 read-only inputs, to keep in registers; `term` takes I for i
//   bool decide(const State&, Sum)   with `advance`, says that update(s, sum) equals
//   State advance(State, bool)       advance(s, decide(s, sum)) and that `term` writes nothing
//
// A strategy whose shared memory cannot hold a wide Sum is skipped. For histograms, see bins.cuh.
//
// A strategy's `run(stream)` returns the last state. What terms wrote is then visible to later work
// in that stream. graph_while and those that hold the loop in one kernel also have
// `enqueue(stream)`, which returns where on the device that state will be. It calls `start` at
// once, and its one launch lasts as long as the loop.
//
// A strategy serves one thread and one stream at a time, on the device that it was constructed on.
#pragma once

#include <stratbench/core/device.cuh>
#include <stratbench/core/members.hpp>
#include <stratbench/core/strategy.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace stratbench::reduce_loop {

template <class Problem>
using StateOf = typename Problem::State;
template <class Problem>
using SumOf = typename Problem::Sum;
template <class Problem>
using ItemOf = decltype(std::declval<const Problem&>().item(size_t{}));

namespace detail {
template <class P>
using Coefficients = decltype(std::declval<const P&>().coefficients(std::declval<StateOf<P>>()));
template <class P>
using Decision = decltype(std::declval<const P&>().advance(
    std::declval<StateOf<P>>(),
    std::declval<const P&>().decide(std::declval<StateOf<P>>(), std::declval<SumOf<P>>())));
}  // namespace detail

template <class Problem>
inline constexpr bool kHasItems = kCompiles<ItemOf, Problem>;
template <class Problem>
inline constexpr bool kHasCoefficients = kCompiles<detail::Coefficients, Problem>;
template <class Problem>
inline constexpr bool kDecidesTwoWays = kCompiles<detail::Decision, Problem>;

template <class Problem>
inline constexpr bool kSuitsAKernel =
    member::suits_a_kernel<Problem, StateOf<Problem>, SumOf<Problem>>();

/// Whether the problem has every member. If not, the compiler names the first that it lacks.
template <class P>
constexpr bool is_complete() {
  return member::has_loop_members<P>();
}

/// What `term` takes as its second argument in the pass that starts from `state`.
template <class Problem>
__host__ __device__ auto coefficients_of(const Problem& problem, const StateOf<Problem>& state) {
  if constexpr (kHasCoefficients<Problem>) {
    return problem.coefficients(state);
  } else {
    return state;
  }
}

template <class Problem>
using CoefficientsOf =
    decltype(coefficients_of(std::declval<Problem>(), std::declval<StateOf<Problem>>()));

/// What `term` takes as its first argument.
template <class Problem>
__host__ __device__ auto item_at(const Problem& problem, size_t index) {
  if constexpr (kHasItems<Problem>) {
    return problem.item(index);
  } else {
    return index;
  }
}

template <class Problem>
__host__ __device__ SumOf<Problem> term_at(const Problem& problem, size_t index,
                                           const CoefficientsOf<Problem>& coefficients) {
  return problem.term(item_at(problem, index), coefficients);
}

/// The sum of terms first, first + stride, ... below `size`.
template <class Problem>
__device__ SumOf<Problem> strided_sum(const Problem& problem,
                                      const CoefficientsOf<Problem>& coefficients, size_t first,
                                      size_t stride, size_t size) {
  const auto term = [&](size_t index) { return term_at(problem, index, coefficients); };
  SumOf<Problem> sum{};
  size_t i = first;
  // It takes four at a time, so that their loads are in flight together.
  for (; i + 3 * stride < size; i += 4 * stride) {
    sum = sum + ((term(i) + term(i + stride)) + (term(i + 2 * stride) + term(i + 3 * stride)));
  }
#pragma unroll 1
  for (; i < size; i += stride) sum = sum + term(i);
  return sum;
}

/// The loop as the host drives it. `sum_pass(coefficients)` returns one pass's sum.
template <class Problem, class SumPass>
StateOf<Problem> loop_on_host(const Problem& problem, SumPass sum_pass) {
  StateOf<Problem> state = problem.start();
  while (!problem.done(state)) {
    state = problem.update(state, sum_pass(coefficients_of(problem, state)));
  }
  return state;
}

/// `term_at` as a function object, for Thrust and CUB.
template <class Problem>
struct TermAt {
  Problem problem;
  CoefficientsOf<Problem> coefficients;

  __host__ __device__ SumOf<Problem> operator()(size_t index) const {
    return term_at(problem, index, coefficients);
  }
};

}  // namespace stratbench::reduce_loop
