// The job of event_loop: a block cooperates on a step, and each step sends the host a record.
//
//   for (state = start();;) {
//     state = update(state, sum of term(i, state) over i);
//     if (done(state)) break;             the step that ends the run emits and changes nothing
//     sink(record(state));
//   }
//
// A problem is a trivially copyable view of arrays:
//
//   struct State { ... };  struct Record { ... };     small and trivially copyable
//   using Sum = double;                               any such type with +, or Highest
//   size_t size() const;
//   State start() const;
//   __host__ __device__ Sum term(size_t i, const State&) const;   may write; seen in the next step
//   __host__ __device__ State update(State, Sum) const;
//   __host__ __device__ bool done(const State&) const;
//   __host__ __device__ Record record(const State&) const;
//
// The last three run in many threads at once, and on states that are then dropped, so they must not
// touch the arrays. A problem may opt in to more, all __host__ __device__ and const:
//
//   I item(size_t i)                  a row of a read-only table; `term` takes I for i
//   D draw(run, step, i)              work that needs no state, such as a counter-based random
//                                     number; `term` takes D after the state
//   size_t cells(), Cell initial(c)   an array that belongs to the run, kept in shared memory;
//                                     `term` takes a const Cell* last
//
// With cells, `term` must write nothing and return Highest{key, i}. The winner alone alters them:
//
//   C change(item, const Cell*)       reads what it needs
//   void apply(C, Cell*)              writes
//
// The host is in the loop, so there is no `enqueue`. A strategy serves one thread and one stream at
// a time, on the device that it was constructed on. The sink must not call it.
#pragma once

#include <stratbench/core/device.cuh>
#include <stratbench/core/members.hpp>
#include <stratbench/core/strategy.hpp>

#include <climits>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <type_traits>
#include <utility>

namespace stratbench::event_loop {

/// A Sum that picks the term with the highest key, and the lowest index among equals. Keys are >=
/// 0.
struct Highest {
  double key = 0;
  int index = INT_MAX;

  __host__ __device__ Highest operator+(const Highest& other) const {
    return other.key > key || (other.key == key && other.index < index) ? other : *this;
  }
};

template <class Problem>
using StateOf = typename Problem::State;
template <class Problem>
using SumOf = typename Problem::Sum;
template <class Problem>
using RecordOf = typename Problem::Record;

namespace detail {
template <class P>
using Record = decltype(std::declval<const P&>().record(std::declval<StateOf<P>>()));
template <class P>
using Item = decltype(std::declval<const P&>().item(size_t{}));
template <class P>
using Draw = decltype(std::declval<const P&>().draw(uint64_t{}, uint64_t{}, size_t{}));
template <class P>
using Cell = decltype(std::declval<const P&>().initial(size_t{}));
}  // namespace detail

/// Whether the problem has every member. If not, the compiler names the first that it lacks.
template <class P>
constexpr bool is_complete() {
  if constexpr (!member::has_loop_members<P>()) {
    return false;
  } else if constexpr (!kCompiles<RecordOf, P>) {
    static_assert(kNever<P>, "the problem lacks the type Record");
  } else if constexpr (!kCompiles<detail::Record, P>) {
    static_assert(kNever<P>, "the problem lacks: Record record(const State&) const");
  } else {
    return member::suits_a_kernel<P, RecordOf<P>>();
  }
  return false;
}

template <class Problem>
inline constexpr bool kHasItems = kCompiles<detail::Item, Problem>;
template <class Problem>
inline constexpr bool kHasDraws = kCompiles<detail::Draw, Problem>;
template <class Problem>
inline constexpr bool kHasCells = kCompiles<detail::Cell, Problem>;

/// Stands in for what a problem has not opted in to.
struct Nothing {};

template <class Problem>
__host__ __device__ auto item_of(const Problem& problem, size_t index) {
  if constexpr (kHasItems<Problem>) {
    return problem.item(index);
  } else {
    return index;
  }
}

template <class Problem>
__host__ __device__ auto draw_of(const Problem& problem, uint64_t run, uint64_t step,
                                 size_t index) {
  if constexpr (kHasDraws<Problem>) {
    return problem.draw(run, step, index);
  } else {
    return Nothing{};
  }
}

template <class Problem>
__host__ __device__ auto initial_cell(const Problem& problem, size_t index) {
  if constexpr (kHasCells<Problem>) {
    return problem.initial(index);
  } else {
    return Nothing{};
  }
}

template <class Problem>
__host__ __device__ size_t cell_count(const Problem& problem) {
  if constexpr (kHasCells<Problem>) {
    return problem.cells();
  } else {
    return 0;
  }
}

template <class Problem>
using ItemOf = decltype(item_of(std::declval<Problem>(), 0));
template <class Problem>
using DrawOf = decltype(draw_of(std::declval<Problem>(), 0, 0, 0));
template <class Problem>
using CellOf = decltype(initial_cell(std::declval<Problem>(), 0));

template <class Problem>
__host__ __device__ SumOf<Problem> term_of(const Problem& problem, const ItemOf<Problem>& item,
                                           const StateOf<Problem>& state,
                                           const DrawOf<Problem>& draw,
                                           const CellOf<Problem>* cells) {
  if constexpr (kHasDraws<Problem> && kHasCells<Problem>) {
    return problem.term(item, state, draw, cells);
  } else if constexpr (kHasDraws<Problem>) {
    return problem.term(item, state, draw);
  } else if constexpr (kHasCells<Problem>) {
    return problem.term(item, state, cells);
  } else {
    return problem.term(item, state);
  }
}

/// How far a run has come. A strategy's `run(stream, number)` returns the last of these.
template <class Problem>
struct alignas(16) Progress {
  StateOf<Problem> state;  ///< The state after the last event.
  uint64_t run;            ///< Runs differ only in this number, which `draw` is given.
  uint64_t events;
  bool over;
};

template <class Problem>
struct Job {
  Problem problem;
  uint64_t most_events;
  /// Called on the caller's thread, in order. It may throw.
  std::function<void(const RecordOf<Problem>* records, size_t count)> sink;

  [[nodiscard]] Progress<Problem> start(uint64_t run) const {
    return {problem.start(), run, 0, most_events == 0};
  }

  void rebind(const Job& other) {
    require_same_sizes(cell_count(problem) == cell_count(other.problem));
    member::replace(problem, other.problem);
    most_events = other.most_events;
    sink = other.sink;
  }
};

/// Runs 0 to `count` - 1 of a job, for how each ends. The sink gets no records.
template <class Problem>
struct ManyRuns {
  Job<Problem> job;
  int count;
};

inline constexpr const char* kNeedsRates = "terms that are rates, with exponential waiting times";
inline constexpr Knob kBatchKnob{"batch", 1000, 1, 16384};

}  // namespace stratbench::event_loop
