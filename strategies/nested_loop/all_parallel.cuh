// all_parallel: the once-only parts are spread over threads too, in one ordinary launch.
//
// Every block builds its own table in shared memory: repeating that work is cheaper than a barrier.
// Each thread adds its node's share of the integrals, and the block that ends last adds up for all.
// What is left is one node's chain of dependent multiply-adds.
//
// It pays whenever the once-only parts are loops themselves. The sums are formed in another order.
#pragma once

#include <stratbench/core/sum.cuh>
#include <stratbench/nested_loop/workspace.cuh>

namespace stratbench::nested_loop {

template <int = 0>
__global__ __launch_bounds__(1024) void everything_in_parallel(Arrays arrays,
                                                               GridSum<Integrals> grid_sum) {
  extern __shared__ Coefficients block_table[];
  tabulate(block_table, arrays.n, threadIdx.x, blockDim.x);
  __syncthreads();
  Integrals sums;
  if (const auto j = static_cast<int>(grid_thread()); j < arrays.n) {
    const Node node = find_node(block_table, arrays.n, j);
    arrays.nodes[j] = node;
    sums = share_of(node, arrays.n);
  }
  if (grid_sum.finish(sums)) *arrays.integrals = sums;
}

class AllParallel : public Workspace {
 public:
  static constexpr Info info{"all_parallel", "One launch with the serial parts made parallel too",
                             needs::nothing, gives_up::nothing, block_knob(128)};

  explicit AllParallel(const Job& job, int block = info.knob.preset)
      : Workspace(job, block), grid_sum_(loop_.grid) {
    loop_.shared_bytes = table_.bytes();
    reserve_shared_memory(everything_in_parallel<>, loop_.shared_bytes);
  }

  Integrals run(cudaStream_t stream) {
    enqueue(stream);
    return collect(stream);
  }

  const Integrals* enqueue(cudaStream_t stream) const {
    launch(everything_in_parallel<>, loop_, stream, arrays_, grid_sum_.view());
    return arrays_.integrals;
  }

  [[nodiscard]] static auto loop_kernel() { return everything_in_parallel<>; }

 private:
  GridSumStorage<Integrals> grid_sum_;
};

}  // namespace stratbench::nested_loop
