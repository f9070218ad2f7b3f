// cpu_threads: the cores share each pass and meet at one spinning barrier.
//
// Every thread adds up the same partial sums in the same order and so takes the same decision.
// Nobody has to broadcast it, which would cost a second barrier.
//
// It pays when there is no GPU, or the data is on the host and is used only once.
#pragma once

#include <stratbench/core/thread_team.hpp>
#include <stratbench/reduce_loop/cpu_single.cuh>
#include <stratbench/reduce_loop/problem.cuh>

#include <vector>

namespace stratbench::reduce_loop {

template <class Problem>
class CpuThreads {
 public:
  static constexpr Info info = as_rival({"cpu_threads", "All CPU cores, with one barrier per pass",
                                         needs::nothing, gives_up::idle_core});

  explicit CpuThreads(const Problem& problem)
      : problem_(problem), team_(threads_for(problem.size(), 1024)), partials_(team_.size()) {}

  StateOf<Problem> run(cudaStream_t = nullptr) {
    StateOf<Problem> answer{};
    team_.run([&](int member) {
      const auto range = team_.share(problem_.size(), member);
      int parity = 0;
      const auto state = loop_on_host(problem_, [&](const auto& coefficients) {
        parity ^= 1;
        partials_[member].sum[parity] =
            vectorised_sum(problem_, coefficients, range.first, range.second);
        team_.barrier();
        SumOf<Problem> sum{};
        for (const Partial& partial : partials_) sum = sum + partial.sum[parity];
        return sum;
      });
      if (member == 0) answer = state;
    });
    return answer;
  }

  void rebind(const Problem& problem) { member::replace(problem_, problem); }

 private:
  // Each thread has its own cache line. There are two slots, because a quick thread writes the next
  // while a slow one still reads.
  struct alignas(64) Partial {
    SumOf<Problem> sum[2];
  };

  Problem problem_;
  ThreadTeam team_;
  std::vector<Partial> partials_;
};

}  // namespace stratbench::reduce_loop
