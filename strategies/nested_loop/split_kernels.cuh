// split_kernels: three launches. The once-only parts stay on one thread, and the loop gets a thread
// for each iteration. The stream's order provides both barriers.
//
// It removes nearly all of the baseline's time. What is left is mostly the two serial kernels.
//
// It is the first change to make, and is enough when the once-only parts are short.
#pragma once

#include <stratbench/nested_loop/workspace.cuh>

namespace stratbench::nested_loop {

// In an ordinary launch, the calls about the previous and the next kernel do nothing.
template <int = 0>
__global__ void before_loop(Arrays arrays) {
  let_next_kernel_start();
  tabulate(arrays.table, arrays.n);
}

template <int = 0>
__global__ __launch_bounds__(1024) void loop(Arrays arrays) {
  let_next_kernel_start();
  wait_for_previous_kernel();
  const auto j = static_cast<int>(grid_thread());
  if (j < arrays.n) arrays.nodes[j] = find_node(arrays.table, arrays.n, j);
}

template <int = 0>
__global__ void after_loop(Arrays arrays) {
  wait_for_previous_kernel();
  *arrays.integrals = add_up(arrays.nodes, arrays.n);
}

class SplitKernels : public Workspace {
 public:
  static constexpr Info info{"split_kernels", "Three launches, of which only the loop is parallel",
                             needs::nothing, gives_up::nothing, kLoopKnob};

  explicit SplitKernels(const Job& job, int block = info.knob.preset) : Workspace(job, block) {}

  Integrals run(cudaStream_t stream) {
    enqueue(stream);
    return collect(stream);
  }

  [[nodiscard]] static auto loop_kernel() { return loop<>; }

  const Integrals* enqueue(cudaStream_t stream, LaunchKind kind = LaunchKind::plain) const {
    launch(before_loop<>, {}, stream, arrays_);
    launch(loop<>, {loop_.grid, loop_.block, 0, kind}, stream, arrays_);
    launch(after_loop<>, {1, 1, 0, kind}, stream, arrays_);
    return arrays_.integrals;
  }
};

}  // namespace stratbench::nested_loop
