// The problems and their states in device memory, for the strategies that solve many at once.
#pragma once

#include <stratbench/core/launch.cuh>
#include <stratbench/core/sum.cuh>
#include <stratbench/ensemble/job.cuh>
#include <stratbench/reduce_loop/resident.cuh>

namespace stratbench::ensemble {

/// A problem, with what only the host can ask of it.
template <class Problem>
struct Member {
  Problem problem;
  size_t size;
  StateOf<Problem> start;
};

/// It lies just before the states, so that one copy fetches both.
struct alignas(256) Tally {
  unsigned taken;
  bool unfinished;
};

/// What a launch is given. It takes each problem up to `passes` passes further.
template <class Problem>
struct JobView {
  const Member<Problem>* members;
  unsigned count;
  Tally* tally;
  StateOf<Problem>* states;
  uint64_t passes;
  bool resumes;

  /// A group of threads runs `loop(problem, size, state)`, and its `leader` stores the result.
  template <class Loop>
  __device__ void advance(size_t index, bool leader, Loop loop) const {
    const Problem problem = members[index].problem;
    const StateOf<Problem> before = resumes ? states[index] : members[index].start;
    if (resumes && problem.done(before)) return;
    const StateOf<Problem> after = loop(problem, members[index].size, before);
    if (!leader) return;
    states[index] = after;
    if (!problem.done(after)) tally->unfinished = true;
  }
};

template <class Problem>
class DeviceJob {
  static_assert(reduce_loop::kSuitsAKernel<Problem>);
  using State = StateOf<Problem>;

 public:
  explicit DeviceJob(const Job<Problem>& job)
      : job_(job),
        members_(job.size()),
        results_(DeviceBuffer<char>::zeroed(sizeof(Tally) + job.size() * sizeof(State))),
        on_host_(results_.size()) {
    if (job.empty() || job.size() > 1U << 30U) throw Unsupported("takes 1 to 2^30 problems");
    upload();
  }

  [[nodiscard]] JobView<Problem> view(uint64_t passes, bool resumes) const {
    auto* const tally = reinterpret_cast<Tally*>(results_.data());
    return {members_.data(), static_cast<unsigned>(job_.size()),
            tally,           reinterpret_cast<State*>(tally + 1),
            passes,          resumes};
  }

  void clear_tally(cudaStream_t stream) const {
    zero_async(results_.data(), sizeof(Tally), stream);
  }

  /// Calls `enqueue_some(resumes)` and waits, until every problem is done.
  template <class EnqueueSome>
  const State* run(cudaStream_t stream, EnqueueSome enqueue_some) const {
    const auto* const tally = reinterpret_cast<const Tally*>(on_host_.data());
    for (bool resumes = false; !resumes || tally->unfinished; resumes = true) {
      enqueue_some(resumes);
      copy_async(on_host_.data(), results_.data(), results_.size(), stream);
      wait(stream);
    }
    return reinterpret_cast<const State*>(tally + 1);
  }

  void rebind(const Job<Problem>& job) {
    replace(job_, job);
    upload();
  }

 private:
  void upload() {
    std::vector<Member<Problem>> members;
    members.reserve(job_.size());
    for (const Problem& each : job_) members.push_back({each, each.size(), each.start()});
    members_.assign(members.data());
  }

  Job<Problem> job_;
  DeviceBuffer<Member<Problem>> members_;
  DeviceBuffer<char> results_;
  PinnedBuffer<char> on_host_;
};

/// A spare slot repeats a real item, of which an empty problem has none.
template <class Problem>
bool can_fill_slots(const Job<Problem>& job) {
  return std::all_of(job.begin(), job.end(), [](const Problem& each) { return each.size() > 0; });
}

/// As reduce_loop's `with_slots`, where `threads` threads share each problem.
template <class Problem, class Choose>
auto with_slots_for(const Job<Problem>& job, int threads, Choose choose) {
  return reduce_loop::with_slots<Problem>(
      can_fill_slots(job) ? ceil_div(largest_size(job), threads) : 0, choose);
}

/// The members of a strategy that has `launch_loops(view, stream)`, with `threads` to a problem.
template <class Problem, class Strategy>
class WholeLoops {
 public:
  const StateOf<Problem>* run(cudaStream_t stream) {
    return job_.run(stream, [&](bool resumes) {
      // The last run left no problem unfinished, so a first launch finds the tally clear.
      if (resumes) job_.clear_tally(stream);
      static_cast<Strategy*>(this)->launch_loops(job_.view(passes_, resumes), stream);
    });
  }

  const StateOf<Problem>* enqueue(cudaStream_t stream) {
    const JobView<Problem> view = job_.view(reduce_loop::kAllPasses, false);
    static_cast<Strategy*>(this)->launch_loops(view, stream);
    return view.states;
  }

  void rebind(const Job<Problem>& job) { job_.rebind(job); }

 protected:
  WholeLoops(const Job<Problem>& job, int threads) : job_(job) {
    // Each further launch loads every item again, so one is given longer than in reduce_loop.
    const size_t waves = ceil_div(job.size() * threads, size_t{512} * multiprocessors());
    passes_ = reduce_loop::passes_per_launch(waves * ceil_div(largest_size(job), threads) / 8);
  }

 private:
  DeviceJob<Problem> job_;
  /// The passes in each launch of `run`, which must stay far below a display's watchdog.
  uint64_t passes_;
};

}  // namespace stratbench::ensemble
