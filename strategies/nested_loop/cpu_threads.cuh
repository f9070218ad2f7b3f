// cpu_threads: cpu_single's vectorised loop, shared among the cores.
//
// Waking a thread takes tens of microseconds, so each must have enough of the loop to repay that.
//
// It pays over cpu_single from several hundred iterations up.
#pragma once

#include <stratbench/core/thread_team.hpp>
#include <stratbench/nested_loop/job.cuh>

#include <numeric>
#include <vector>

namespace stratbench::nested_loop {

class CpuThreads {
 public:
  static constexpr Info info =
      as_rival({"cpu_threads", "All CPU cores, each vectorised over iterations"});

  explicit CpuThreads(const Job& job)
      : job_(job),
        table_(job.n),
        team_(threads_for(static_cast<size_t>(job.n) * job.n, kStepsForAThread)),
        shares_(team_.size()) {}

  Integrals run(cudaStream_t = nullptr) {
    tabulate(table_.data(), job_.n);
    team_.run([&](int member) {
      Integrals share;
      for (int first = member * kLanes; first < job_.n; first += team_.size() * kLanes) {
        Node nodes[kLanes];
        find_nodes(table_.data(), job_.n, first, nodes);
        for (int lane = 0; lane < std::min(kLanes, job_.n - first); ++lane) {
          job_.nodes[first + lane] = nodes[lane];
          share = share + share_of(nodes[lane], job_.n);
        }
      }
      shares_[member] = share;
    });
    return std::accumulate(shares_.begin(), shares_.end(), Integrals{});
  }

  void rebind(const Job& job) {
    require_same_sizes(job.n == job_.n);
    job_ = job;
  }

 private:
  static constexpr int kLanes = 32;
  static constexpr size_t kStepsForAThread = 1 << 16;

  Job job_;
  std::vector<Coefficients> table_;
  ThreadTeam team_;
  std::vector<Integrals> shares_;
};

}  // namespace stratbench::nested_loop
