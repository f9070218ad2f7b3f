// A pass that needs nothing from the host, for the strategies that launch several at a time.
// The state lives on the device, the last block updates it, and a pass after the end does nothing.
#pragma once

#include <stratbench/core/launch.cuh>
#include <stratbench/core/sum.cuh>
#include <stratbench/reduce_loop/device_state.cuh>

namespace stratbench::reduce_loop {

/// solver_loop, whose pass is several of ours, sets this so that a batch is a number of its passes.
template <class Problem>
inline constexpr int kKernelsPerPass = 1;

struct NothingAfterPass {
  __device__ void operator()(bool /*done*/) const {}
};

template <class Problem, class AfterPass>
__global__ void device_pass(Problem problem, size_t size, StateView<Problem> loop,
                            GridSum<SumOf<Problem>> grid_sum, AfterPass after_pass) {
  const StateOf<Problem> before = *loop.state;
  if (problem.done(before)) return;
  auto sum =
      strided_sum(problem, coefficients_of(problem, before), grid_thread(), grid_threads(), size);
  // In the block that finishes, every other has read the state, as each has handed in its sum.
  if (grid_sum.finish(sum)) after_pass(loop.end_pass(problem, before, sum));
}

template <class T>
__global__ void store_value(T* place, T value) {
  *place = value;
}

template <class Problem, class AfterPass = NothingAfterPass>
class DevicePasses {
  static_assert(kSuitsAKernel<Problem>);
  using State = StateOf<Problem>;

 public:
  DevicePasses(const Problem& problem, int block)
      : problem_(problem),
        shape_{grid_for(device_pass<Problem, AfterPass>, problem.size(), block), block},
        grid_sum_(shape_.grid) {}

  void enqueue_pass(cudaStream_t stream, AfterPass after_pass = {}) const {
    for (int kernel = 0; kernel < kKernelsPerPass<Problem>; ++kernel) {
      launch(device_pass<Problem, AfterPass>, shape_, stream, problem_, problem_.size(),
             state_.view(), grid_sum_.view(), after_pass);
    }
  }

  /// Queues the first state, and then `enqueue_all()` unless that is done already.
  template <class EnqueueAll>
  const State* enqueue(cudaStream_t stream, EnqueueAll enqueue_all) const {
    const State start = problem_.start();
    launch(store_value<State>, {}, stream, state_.view().state, start);
    if (!problem_.done(start)) enqueue_all();
    return state_.view().state;
  }

  /// Calls `enqueue_some()` and waits, until the loop is done.
  template <class EnqueueSome>
  State run(cudaStream_t stream, EnqueueSome enqueue_some) const {
    return state_.run(problem_, stream, enqueue_some);
  }

  void rebind(const Problem& problem) { member::replace(problem_, problem); }

 private:
  Problem problem_;
  Shape shape_;
  GridSumStorage<SumOf<Problem>> grid_sum_;
  DeviceState<Problem> state_;
};

}  // namespace stratbench::reduce_loop
