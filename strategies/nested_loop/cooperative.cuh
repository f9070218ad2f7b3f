// cooperative: one cooperative launch. Thread 0 does the once-only parts, and grid barriers
// separate them from the loop.
//
// It saves two launches over split_kernels, and the loop may use the whole GPU.
//
// It pays when the pattern repeats many times within one job.
#pragma once

#include <stratbench/nested_loop/workspace.cuh>

#include <cooperative_groups.h>

namespace stratbench::nested_loop {

template <int = 0>
__global__ __launch_bounds__(1024) void everything_in_one_grid(Arrays arrays) {
  if (grid_thread() == 0) tabulate(arrays.table, arrays.n);
  cooperative_groups::this_grid().sync();
  for (int j = grid_thread(); j < arrays.n; j += grid_threads()) {
    arrays.nodes[j] = find_node(arrays.table, arrays.n, j);
  }
  cooperative_groups::this_grid().sync();
  if (grid_thread() == 0) *arrays.integrals = add_up(arrays.nodes, arrays.n);
}

class Cooperative : Requires<needs::cooperative_launch>, public Workspace {
 public:
  static constexpr Info info{"cooperative", "One launch, with grid barriers round the loop",
                             needs::cooperative_launch, gives_up::nothing, kLoopKnob};

  explicit Cooperative(const Job& job, int block = info.knob.preset) : Workspace(job, block) {
    loop_ = {grid_for(loop_kernel(), job.n, block), block, 0, LaunchKind::cooperative};
  }

  Integrals run(cudaStream_t stream) {
    enqueue(stream);
    return collect(stream);
  }

  const Integrals* enqueue(cudaStream_t stream) const {
    launch(loop_kernel(), loop_, stream, arrays_);
    return arrays_.integrals;
  }

  [[nodiscard]] static void (*loop_kernel())(Arrays) { return everything_in_one_grid<>; }
};

}  // namespace stratbench::nested_loop
