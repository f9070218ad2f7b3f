// The loop's state in device memory, for the strategies that queue several passes at a time.
#pragma once

#include <stratbench/core/buffer.hpp>
#include <stratbench/core/stream.hpp>
#include <stratbench/reduce_loop/problem.cuh>

namespace stratbench::reduce_loop {

inline constexpr Knob kPassBatchKnob{"batch", 12, 1, 4096};

template <class Problem>
class DeviceState {
  using State = StateOf<Problem>;

 public:
  struct View {
    State* state;
    State* host_state;

    /// One thread ends each pass, once all have read the state. It returns whether the loop is
    /// done.
    __device__ bool end_pass(const Problem& problem, const State& before,
                             const SumOf<Problem>& sum) const {
      const State after = problem.update(before, sum);
      *state = after;
      const bool done = problem.done(after);
      if (done) *host_state = after;
      return done;
    }
  };

  [[nodiscard]] View view() const { return {state_.data(), host_state_.data()}; }

  /// Calls `enqueue_some()` and waits, until the loop is done.
  template <class EnqueueSome>
  State run(const Problem& problem, cudaStream_t stream, EnqueueSome enqueue_some) const {
    host_state_[0] = problem.start();
    if (problem.done(host_state_[0])) return host_state_[0];
    copy_async(state_.data(), host_state_.data(), 1, stream);
    do {
      enqueue_some();
      wait(stream);
    } while (!problem.done(host_state_[0]));
    return host_state_[0];
  }

 private:
  DeviceBuffer<State> state_{1};
  PinnedBuffer<State> host_state_{1};
};

template <class Problem>
using StateView = typename DeviceState<Problem>::View;

}  // namespace stratbench::reduce_loop
