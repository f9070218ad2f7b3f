// single_thread, the baseline: the serial program, launched as <<<1,1>>>.
//
// One GPU thread is many times slower than one CPU core.
//
// Pays never. It is where a port starts.
#pragma once

#include <stratbench/nested_loop/workspace.cuh>

namespace stratbench::nested_loop {

template <int = 0>
__global__ void everything_in_one_thread(Arrays arrays) {
  tabulate(arrays.table, arrays.n);
  for (int j = 0; j < arrays.n; ++j) arrays.nodes[j] = find_node(arrays.table, arrays.n, j);
  *arrays.integrals = add_up(arrays.nodes, arrays.n);
}

class SingleThread : Workspace {
 public:
  static constexpr Info info{"single_thread", "The whole program in one GPU thread"};

  explicit SingleThread(const Job& job) : Workspace(job, kWarp) {
    const bool slow_doubles = device_attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio) > 4;
    const double cycles = 5.0 * job.n * job.n * (slow_doubles ? 150 : 25);
    if (cycles > 0.5 * 1000 * device_attribute(cudaDevAttrClockRate)) {
      throw Unsupported("one launch would take over 0.5 s, too near a display watchdog");
    }
  }

  Integrals run(cudaStream_t stream) {
    launch(everything_in_one_thread<>, {}, stream, arrays_);
    return collect(stream);
  }

  [[nodiscard]] static auto loop_kernel() { return everything_in_one_thread<>; }
};

}  // namespace stratbench::nested_loop
