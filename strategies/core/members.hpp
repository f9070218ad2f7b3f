// The members that the patterns' problems have in common, and the check that a problem has them.
#pragma once

#include <stratbench/core/strategy.hpp>

#include <cstddef>
#include <new>
#include <type_traits>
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
using AddTerm = decltype(&P::add_term);
template <class P>
using Update =
    decltype(std::declval<const P&>().update(std::declval<State<P>>(), std::declval<Sum<P>>()));
template <class P>
using Done = decltype(std::declval<const P&>().done(std::declval<State<P>>()));

/// An assignment of its own, such as std::pair has, does no harm.
template <class T>
inline constexpr bool kCopiesAsBytes =
    std::is_trivially_copy_constructible_v<T> && std::is_trivially_destructible_v<T>;

template <class P>
constexpr size_t parameter_bytes_of_state() {
  if constexpr (kCompiles<State, P>) {
    return sizeof(State<P>);
  } else {
    return 0;
  }
}

/// Whether a kernel can be given the problem and these of its types. If not, the compiler says why.
template <class P, class... Values>
constexpr bool suits_a_kernel() {
#ifdef __CUDA_ARCH__
  constexpr bool kIsView = kCopiesAsBytes<P>;
#else
  // For the host compiler, nvcc wraps a __device__ lambda in a class that would fail the test.
  constexpr bool kIsView = true;
#endif
  constexpr bool kArePlain = (kCopiesAsBytes<Values> && ...);
  constexpr bool kFit = sizeof(P) + parameter_bytes_of_state<P>() <= 32'640;
  static_assert(kIsView, "the problem must be trivially copyable: hold pointers, not containers");
  static_assert(kArePlain, "the problem's State, Sum and Record must be trivially copyable");
  static_assert(kFit, "the problem and its State exceed a kernel's 32 KB of parameters");
  return kIsView && kArePlain && kFit;
}

/// Whether the problem has what every kind of loop needs. If not, the compiler names what it lacks.
template <class P>
constexpr bool has_state_members() {
  if constexpr (!kCompiles<State, P>) {
    static_assert(kNever<P>, "the problem lacks the type State");
  } else if constexpr (!kCompiles<Sum, P>) {
    static_assert(kNever<P>, "the problem lacks the type Sum");
  } else if constexpr (!kCompiles<Size, P>) {
    static_assert(kNever<P>, "the problem lacks: size_t size() const");
  } else if constexpr (!kCompiles<Start, P>) {
    static_assert(kNever<P>, "the problem lacks: State start() const");
  } else if constexpr (!kCompiles<Done, P>) {
    static_assert(kNever<P>, "the problem lacks: bool done(const State&) const");
  } else {
    return suits_a_kernel<P, State<P>, Sum<P>>();
  }
  return false;
}

/// The same, for a loop with one sum in each pass.
template <class P>
constexpr bool has_loop_members() {
  if constexpr (!has_state_members<P>()) {
    return false;
  } else if constexpr (!kCompiles<Term, P> && !kCompiles<AddTerm, P>) {
    static_assert(kNever<P>, "the problem lacks: Sum term(size_t, const State&) const");
  } else if constexpr (!kCompiles<Update, P>) {
    static_assert(kNever<P>, "the problem lacks: State update(State, Sum) const");
  } else {
    return true;
  }
  return false;
}

/// For `rebind`. It constructs in place, since a problem that holds a lambda cannot be assigned.
template <class P>
void replace(P& held, const P& problem) {
  require_same_sizes(held.size() == problem.size());
  const P copy = problem;
  held.~P();
  ::new (static_cast<void*>(&held)) P(copy);
}

}  // namespace stratbench::member
