// cpu_threads: each core takes the next few problems, and solves them as reduce_loop's cpu_single
// does. A problem stays in its core's cache, and the cores never wait for each other.
//
// It pays when all problems together have only some thousands of terms, or there is no GPU.
#pragma once

#include <stratbench/core/thread_team.hpp>
#include <stratbench/ensemble/job.cuh>
#include <stratbench/reduce_loop/cpu_single.cuh>

#include <atomic>

namespace stratbench::ensemble {

template <class Problem>
class CpuThreads {
 public:
  static constexpr Info info = as_rival({"cpu_threads", "All CPU cores, each with whole problems"});

  explicit CpuThreads(const Job<Problem>& job)
      : job_(job),
        states_(job.size()),
        team_(static_cast<int>(std::min<size_t>(
            job.size(), threads_for(job.size() * (largest_size(job) + 32), 1024)))) {}

  const StateOf<Problem>* run(cudaStream_t = nullptr) {
    const size_t at_once = job_.size() / (16 * team_.size()) + 1;
    std::atomic<size_t> taken = 0;
    team_.run([&](int /*member*/) {
      for (size_t first = 0; (first = taken.fetch_add(at_once)) < job_.size();) {
        for (size_t i = first; i < std::min(first + at_once, job_.size()); ++i) {
          states_[i] = reduce_loop::CpuSingle<Problem>(job_[i]).run();
        }
      }
    });
    return states_.data();
  }

  void rebind(const Job<Problem>& job) { replace(job_, job); }

 private:
  Job<Problem> job_;
  std::vector<StateOf<Problem>> states_;
  ThreadTeam team_;
};

}  // namespace stratbench::ensemble
