#include <stratbench/nested_loop/dynamic_parallelism.cuh>

namespace stratbench::nested_loop {
namespace {

__global__ __launch_bounds__(1024) void child_loop(Arrays arrays) {
  const auto j = static_cast<int>(grid_thread());
  if (j < arrays.n) arrays.nodes[j] = find_node(arrays.table, arrays.n, j);
}

__global__ void tail(Arrays arrays) { *arrays.integrals = add_up(arrays.nodes, arrays.n); }

__global__ void parent(Arrays arrays, int grid, int block) {
  tabulate(arrays.table, arrays.n);
  child_loop<<<grid, block, 0, cudaStreamFireAndForget>>>(arrays);
  tail<<<1, 1, 0, cudaStreamTailLaunch>>>(arrays);
  // The host never hears of a launch that failed here.
  if (cudaGetLastError() != cudaSuccess) __trap();
}

}  // namespace

const Integrals* DynamicParallelism::enqueue(cudaStream_t stream) const {
  launch(parent, {}, stream, arrays_, loop_.grid, loop_.block);
  return arrays_.integrals;
}

void (*DynamicParallelism::loop_kernel())(Arrays) { return child_loop; }

}  // namespace stratbench::nested_loop
