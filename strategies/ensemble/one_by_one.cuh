// one_by_one, the baseline: the best GPU strategy of reduce_loop for a problem's size, called for
// each problem in turn.
//
// Each solve is as quick as one can be, but a small problem leaves most of the GPU idle, and each
// pays for a launch and a wait.
//
// It pays when one problem fills the GPU: from about 10^5 terms.
#pragma once

#include <stratbench/ensemble/job.cuh>
#include <stratbench/reduce_loop/lookahead.cuh>
#include <stratbench/reduce_loop/lookahead_shared.cuh>
#include <stratbench/reduce_loop/persistent_grid.cuh>
#include <stratbench/reduce_loop/single_block.cuh>

#include <functional>
#include <map>
#include <memory>

namespace stratbench::ensemble {

template <class Problem>
class OneByOne : Requires<needs::cooperative_launch> {
  using State = StateOf<Problem>;
  using Solver = std::function<State(const Problem&, cudaStream_t)>;

 public:
  static constexpr Info info{"one_by_one",
                             "The best single-problem strategy, called in a loop",
                             needs::cooperative_launch,
                             gives_up::idle_core,
                             {"depth", 4, 1, 8}};
  static constexpr size_t kSharedBytes =
      std::max({reduce_loop::PersistentGrid<Problem>::kSharedBytes,
                reduce_loop::Lookahead<Problem>::kSharedBytes,
                reduce_loop::LookaheadShared<Problem>::kSharedBytes});

  /// `depth` is that of lookahead, where the problem allows it.
  explicit OneByOne(const Job<Problem>& job, int depth = info.knob.preset)
      : job_(job), states_(job.size()) {
    for (const Problem& problem : job) {
      Solver& solver = solvers_[problem.size()];
      if (!solver) solver = best_for(problem, info.knob.checked(depth));
    }
  }

  const State* run(cudaStream_t stream) {
    for (size_t i = 0; i < job_.size(); ++i) states_[i] = solvers_[job_[i].size()](job_[i], stream);
    return states_.data();
  }

  void rebind(const Job<Problem>& job) { replace(job_, job); }

 private:
  /// These sizes are near the crossovers that the study reduce_loop finds.
  static Solver best_for(const Problem& problem, [[maybe_unused]] int depth) {
    using namespace reduce_loop;
    if constexpr (kDecidesTwoWays<Problem>) {
      if (problem.size() > 50'000) return solver<LookaheadShared<Problem>>(problem);
      return solver<Lookahead<Problem>>(problem, depth);
    } else {
      if (problem.size() > 4096) return solver<PersistentGrid<Problem>>(problem);
      const size_t warps = std::clamp<size_t>(ceil_div(problem.size(), 4 * kWarp), 1, 16);
      return solver<SingleBlock<Problem>>(problem, static_cast<int>(warps * kWarp));
    }
  }

  template <class Strategy, class... Arguments>
  static Solver solver(const Arguments&... arguments) {
    return [strategy = std::make_shared<Strategy>(arguments...)](const Problem& problem,
                                                                 cudaStream_t stream) {
      strategy->rebind(problem);
      return strategy->run(stream);
    };
  }

  Job<Problem> job_;
  std::map<size_t, Solver> solvers_;  ///< One for each size.
  std::vector<State> states_;
};

}  // namespace stratbench::ensemble
