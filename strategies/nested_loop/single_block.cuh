// single_block: one launch of one block. Thread 0 does the once-only parts, and __syncthreads
// separates them from the loop.
//
// It is the smallest change to the serial kernel, but one multiprocessor does the whole loop.
//
// It pays for short loops, and inside a kernel that runs many such problems, a block each.
#pragma once

#include <stratbench/nested_loop/workspace.cuh>

namespace stratbench::nested_loop {

template <int = 0>
__global__ __launch_bounds__(1024) void everything_in_one_block(Arrays arrays) {
  if (threadIdx.x == 0) tabulate(arrays.table, arrays.n);
  __syncthreads();
  for (int j = threadIdx.x; j < arrays.n; j += blockDim.x) {
    arrays.nodes[j] = find_node(arrays.table, arrays.n, j);
  }
  __syncthreads();
  if (threadIdx.x == 0) *arrays.integrals = add_up(arrays.nodes, arrays.n);
}

class SingleBlock : public Workspace {
 public:
  static constexpr Info info{"single_block", "One block, with barriers round the loop",
                             needs::nothing, gives_up::nothing, block_knob(1024)};

  explicit SingleBlock(const Job& job, int block = info.knob.preset) : Workspace(job, block) {}

  Integrals run(cudaStream_t stream) {
    enqueue(stream);
    return collect(stream);
  }

  const Integrals* enqueue(cudaStream_t stream) const {
    launch(everything_in_one_block<>, {1, loop_.block}, stream, arrays_);
    return arrays_.integrals;
  }

  [[nodiscard]] static auto loop_kernel() { return everything_in_one_block<>; }
};

}  // namespace stratbench::nested_loop
