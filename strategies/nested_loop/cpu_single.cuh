// cpu_single: one core, with a node in each vector lane.
//
// One node's recurrence is a chain of dependent multiply-adds, so several vectors of nodes run at
// once.
//
// It pays up to about a hundred iterations, and far beyond against serial parts left on the GPU.
#pragma once

#include <stratbench/nested_loop/job.cuh>

#include <vector>

namespace stratbench::nested_loop {

class CpuSingle {
 public:
  static constexpr Info info = as_rival({"cpu_single", "One CPU core, vectorised over iterations"});

  explicit CpuSingle(const Job& job) : job_(job), table_(job.n) {}

  Integrals run(cudaStream_t = nullptr) {
    constexpr int kLanes = 32;
    tabulate(table_.data(), job_.n);
    for (int first = 0; first < job_.n; first += kLanes) {
      Node nodes[kLanes];
      find_nodes(table_.data(), job_.n, first, nodes);
      std::copy_n(nodes, std::min(kLanes, job_.n - first), job_.nodes + first);
    }
    return add_up(job_.nodes, job_.n);
  }

  void rebind(const Job& job) {
    require_same_sizes(job.n == job_.n);
    job_ = job;
  }

 private:
  Job job_;
  std::vector<Coefficients> table_;
};

}  // namespace stratbench::nested_loop
