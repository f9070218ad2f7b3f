// What the kernels that hold the whole loop have in common: a thread's terms stay in registers if
// they fit, and each launch of `run` does a bounded number of passes.
#pragma once

#include <stratbench/core/mailbox.cuh>
#include <stratbench/reduce_loop/problem.cuh>

#include <algorithm>
#include <cstdint>
#include <type_traits>

namespace stratbench::reduce_loop {

/// Up to 512 threads in a block leave each thread 128 registers.
inline constexpr int kResidentBlock = 512;

/// One thread's terms, first, first + stride, ..., with up to `Slots` items loaded once.
template <class Problem, int Slots>
class ThreadTerms {
 public:
  __device__ ThreadTerms(const Problem& problem, size_t first, size_t stride, size_t size) {
#pragma unroll
    for (int slot = 0; slot < Slots; ++slot) {
      const size_t index = first + slot * stride;
      held_ += index < size;
      items_[slot] = problem.item(index < size ? index : size - 1);
    }
  }

  __device__ SumOf<Problem> sum(const Problem& problem, const StateOf<Problem>& state) const {
    return sum_with(problem, coefficients_of(problem, state));
  }

  __device__ SumOf<Problem> sum_with(const Problem& problem,
                                     const CoefficientsOf<Problem>& coefficients) const {
    // Spare slots repeat a real item and are dropped afterwards. With no branch between the
    // terms, their instructions overlap.
    SumOf<Problem> terms[Slots];
#pragma unroll
    for (int slot = 0; slot < Slots; ++slot) terms[slot] = problem.term(items_[slot], coefficients);
    SumOf<Problem> sum{};
#pragma unroll
    for (int slot = 0; slot < Slots; ++slot) {
      sum = sum + (slot < held_ ? terms[slot] : SumOf<Problem>{});
    }
    return sum;
  }

 private:
  ItemOf<Problem> items_[Slots];
  int held_ = 0;
};

/// With no slots, the terms are read from memory in every pass.
template <class Problem>
class ThreadTerms<Problem, 0> {
 public:
  __device__ ThreadTerms(const Problem&, size_t first, size_t stride, size_t size)
      : first_(first), stride_(stride), size_(size) {}

  __device__ SumOf<Problem> sum(const Problem& problem, const StateOf<Problem>& state) const {
    return strided_sum(problem, coefficients_of(problem, state), first_, stride_, size_);
  }

 private:
  size_t first_;
  size_t stride_;
  size_t size_;
};

/// Returns `choose(slots)`, where `slots` is a compile-time constant: the fewest that hold a
/// thread's terms, or 0 if they do not fit its registers or the problem has no items.
template <class Problem, int Slots = 1, class Choose>
auto with_slots(size_t terms_per_thread, Choose choose) {
  constexpr size_t kRegisterBytes = 320;
  if constexpr (kHasItems<Problem>) {
    if constexpr (Slots <= 10 && Slots * sizeof(ItemOf<Problem>) <= kRegisterBytes) {
      if (terms_per_thread > Slots) {
        return with_slots<Problem, (Slots < 5 ? Slots + 2 : Slots * 2)>(terms_per_thread, choose);
      }
      if (terms_per_thread > 0) return choose(std::integral_constant<int, Slots>{});
    }
  }
  return choose(std::integral_constant<int, 0>{});
}

/// How many passes one launch may do and stay far below a display watchdog's 2 seconds.
inline int passes_per_launch(size_t terms_per_thread) {
  constexpr size_t kTermsPerLaunch = 1 << 15;
  return static_cast<int>(std::max<size_t>(kTermsPerLaunch / (terms_per_thread + 1), 1));
}

/// For `enqueue`, where no host is there to launch again.
inline constexpr uint64_t kAllPasses = UINT64_MAX;

template <class Problem>
using StateReply = typename Mailbox<StateOf<Problem>>::Reply;

template <class Problem>
using LoopKernel = void (*)(Problem, size_t, StateOf<Problem>, uint64_t, StateReply<Problem>);

/// A kernel whose blocks also need global memory for their sums.
template <class Problem>
using GridLoopKernel = void (*)(Problem, size_t, StateOf<Problem>, uint64_t, SumOf<Problem>*,
                                StateReply<Problem>);

/// Calls `launch_from(state, reply)` until the state that comes back is done. Usually that is once.
template <class Problem, class LaunchFrom>
StateOf<Problem> relaunch_until_done(const Problem& problem, Mailbox<StateOf<Problem>>& mailbox,
                                     cudaStream_t stream, LaunchFrom launch_from) {
  StateOf<Problem> state = problem.start();
  while (!problem.done(state)) {
    launch_from(state, mailbox.expect());
    state = mailbox.receive(stream);
  }
  return state;
}

/// The members of a strategy that has `launch_loop(state, passes, reply, stream)`.
template <class Problem, class Strategy>
class WholeLoop {
  static_assert(kSuitsAKernel<Problem>);
  using State = StateOf<Problem>;

 public:
  State run(cudaStream_t stream) {
    return relaunch_until_done(problem_, mailbox_, stream, [&](const State& state, auto reply) {
      strategy().launch_loop(state, passes_, reply, stream);
    });
  }

  const State* enqueue(cudaStream_t stream) {
    strategy().launch_loop(problem_.start(), kAllPasses, Mailbox<State>::leave_at(last_.data()),
                           stream);
    return last_.data();
  }

  void rebind(const Problem& problem) { member::replace(problem_, problem); }

 protected:
  explicit WholeLoop(const Problem& problem) : problem_(problem) {}

  Problem problem_;
  int passes_ = 0;  ///< The most passes in each launch of `run`.

 private:
  const Strategy& strategy() const { return static_cast<const Strategy&>(*this); }

  Mailbox<State> mailbox_;
  DeviceBuffer<State> last_{1};
};

}  // namespace stratbench::reduce_loop
