// A pass that needs nothing from the host, for the strategies that launch several at a time.
// The state lives on the device, the last block updates it, and a pass after the end does nothing.
#pragma once

#include <stratbench/core/buffer.hpp>
#include <stratbench/core/launch.cuh>
#include <stratbench/core/stream.hpp>
#include <stratbench/core/sum.cuh>
#include <stratbench/reduce_loop/problem.cuh>

namespace stratbench::reduce_loop {

inline constexpr Knob kPassBatchKnob{"batch", 12, 1, 4096};

struct NothingAfterPass {
  __device__ void operator()(bool /*done*/) const {}
};

template <class Problem, class AfterPass>
__global__ void device_pass(Problem problem, size_t size, StateOf<Problem>* state,
                            GridSum<SumOf<Problem>> grid_sum, StateOf<Problem>* host_state,
                            AfterPass after_pass) {
  const StateOf<Problem> before = *state;
  if (problem.done(before)) return;
  auto sum =
      strided_sum(problem, coefficients_of(problem, before), grid_thread(), grid_threads(), size);
  if (!grid_sum.finish(sum)) return;

  // Every block has read the state by now, as each has handed in its sum.
  const StateOf<Problem> after = problem.update(before, sum);
  *state = after;
  const bool done = problem.done(after);
  if (done) *host_state = after;
  after_pass(done);
}

template <class Problem, class AfterPass = NothingAfterPass>
class DevicePasses {
  using State = StateOf<Problem>;

 public:
  DevicePasses(const Problem& problem, int block)
      : problem_(problem),
        shape_{grid_for(device_pass<Problem, AfterPass>, problem.size(), block), block},
        grid_sum_(shape_.grid) {}

  void enqueue_pass(cudaStream_t stream, AfterPass after_pass = {}) const {
    launch(device_pass<Problem, AfterPass>, shape_, stream, problem_, problem_.size(),
           state_.data(), grid_sum_.view(), host_state_.data(), after_pass);
  }

  /// Calls `enqueue_some()` and waits, until the loop is done.
  template <class EnqueueSome>
  State run(cudaStream_t stream, EnqueueSome enqueue_some) const {
    host_state_[0] = problem_.start();
    if (problem_.done(host_state_[0])) return host_state_[0];
    copy_async(state_.data(), host_state_.data(), 1, stream);
    do {
      enqueue_some();
      wait(stream);
    } while (!problem_.done(host_state_[0]));
    return host_state_[0];
  }

 private:
  Problem problem_;
  Shape shape_;
  GridSumStorage<SumOf<Problem>> grid_sum_;
  DeviceBuffer<State> state_{1};
  PinnedBuffer<State> host_state_{1};
};

}  // namespace stratbench::reduce_loop
