// The members that the patterns' problems have in common, and the check that a problem has them.
#pragma once

#include <stratbench/core/strategy.hpp>

#include <cstddef>
#include <utility>

namespace stratbench::member {

template <class P>
using State = typename P::State;
template <class P>
using Sum = typename P::Sum;
template <class P>
using Size = decltype(size_t{std::declval<const P&>().size()});
template <class P>
using Start = decltype(std::declval<const P&>().start());
template <class P>
using Term = decltype(&P::term);
template <class P>
using Update =
    decltype(std::declval<const P&>().update(std::declval<State<P>>(), std::declval<Sum<P>>()));
template <class P>
using Done = decltype(std::declval<const P&>().done(std::declval<State<P>>()));

/// Whether the problem has all that a loop needs. If not, the compiler names the first it lacks.
template <class P>
constexpr bool has_loop_members() {
  if constexpr (!kCompiles<State, P>) {
    static_assert(kNever<P>, "the problem lacks the type State");
  } else if constexpr (!kCompiles<Sum, P>) {
    static_assert(kNever<P>, "the problem lacks the type Sum");
  } else if constexpr (!kCompiles<Size, P>) {
    static_assert(kNever<P>, "the problem lacks: size_t size() const");
  } else if constexpr (!kCompiles<Start, P>) {
    static_assert(kNever<P>, "the problem lacks: State start() const");
  } else if constexpr (!kCompiles<Term, P>) {
    static_assert(kNever<P>, "the problem lacks: Sum term(size_t, const State&) const");
  } else if constexpr (!kCompiles<Update, P>) {
    static_assert(kNever<P>, "the problem lacks: State update(State, Sum) const");
  } else if constexpr (!kCompiles<Done, P>) {
    static_assert(kNever<P>, "the problem lacks: bool done(const State&) const");
  } else {
    return true;
  }
  return false;
}

}  // namespace stratbench::member
