// single_thread, the baseline: the serial program, launched as <<<1,1>>>.
//
// One GPU thread is many times slower than one CPU core.
//
// This is never the fastest, but it is where a port starts.
#pragma once

#include <stratbench/nested_loop/workspace.cuh>

namespace stratbench::nested_loop {

template <int = 0>
__global__ void everything_in_one_thread(Arrays arrays) {
  tabulate(arrays.table, arrays.n);
  for (int j = 0; j < arrays.n; ++j) arrays.nodes[j] = find_node(arrays.table, arrays.n, j);
  *arrays.integrals = add_up(arrays.nodes, arrays.n);
}

class SingleThread : public Workspace {
 public:
  static constexpr Info info{"single_thread", "One GPU thread for the whole program"};

  explicit SingleThread(const Job& job) : Workspace(job, kWarp) {}

  Integrals run(cudaStream_t stream) {
    enqueue(stream);
    return collect(stream);
  }

  const Integrals* enqueue(cudaStream_t stream) const {
    launch(everything_in_one_thread<>, {}, stream, arrays_);
    return arrays_.integrals;
  }

  [[nodiscard]] static auto loop_kernel() { return everything_in_one_thread<>; }
};

}  // namespace stratbench::nested_loop
