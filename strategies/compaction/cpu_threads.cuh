// cpu_threads: each core solves a contiguous share into a list of its own, and then copies that to
// its place in the output.
//
// It pays when there is no GPU, or the input is on the host and the solver is cheap.
#pragma once

#include <stratbench/compaction/problem.cuh>
#include <stratbench/core/thread_team.hpp>

#include <algorithm>
#include <vector>

namespace stratbench::compaction {

template <class Problem>
class CpuThreads {
 public:
  static constexpr Info info = as_rival({"cpu_threads", "All CPU cores, with a list each"});

  explicit CpuThreads(const Job<Problem>& job)
      : job_(job), team_(threads_for(job.problem.size(), 1024)), lists_(team_.size()) {
    if (job.target == Target::device) throw Unsupported("its output is on the host");
  }

  uint64_t run(cudaStream_t = nullptr) {
    team_.run([&](int member) {
      const auto [begin, end] = team_.share(job_.problem.size(), member);
      auto& records = lists_[member].records;
      records.clear();
      for (size_t item = begin; item < end; ++item) {
        const auto found = found_by(job_.problem, item, end);
        if (found.dropped_some()) throw TooManyRecords(item, Problem::kMost);
        for (int slot = 0; slot < found.count(); ++slot) {
          records.push_back(OutputOf<Problem>::entry(item, found[slot]));
        }
      }
    });
    uint64_t count = 0;
    for (List& list : lists_) list.start = std::exchange(count, count + list.records.size());
    if (job_.checked(count) == 0) return 0;
    team_.run([&](int member) {
      const List& list = lists_[member];
      std::copy(list.records.begin(), list.records.end(), job_.output.records + list.start);
    });
    return count;
  }

  void rebind(const Job<Problem>& job) { job_.rebind(job); }

 private:
  struct alignas(64) List {
    std::vector<EntryOf<Problem>> records;
    uint64_t start = 0;
  };

  Job<Problem> job_;
  ThreadTeam team_;
  std::vector<List> lists_;
};

}  // namespace stratbench::compaction
