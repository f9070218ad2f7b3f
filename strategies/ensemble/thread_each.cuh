// thread_each: one thread runs each problem's whole loop.
//
// There is no barrier and no shuffle, and the decision is worked out only once. But neighbouring
// threads read different problems, so loads do not coalesce, and a warp waits for its longest loop.
//
// It pays for tens of thousands of problems of a few terms each.
#pragma once

#include <stratbench/ensemble/device_job.cuh>

namespace stratbench::ensemble {

template <class Problem, int Slots>
__global__ void loop_in_each_thread(JobView<Problem> job) {
  if (grid_thread() >= job.count) return;
  job.advance(grid_thread(), true,
              [&](const Problem& problem, size_t size, StateOf<Problem> state) {
                const reduce_loop::ThreadTerms<Problem, Slots> terms(problem, 0, 1, size);
                for (uint64_t pass = 0; pass < job.passes && !problem.done(state); ++pass) {
                  state = problem.update(state, terms.sum(problem, state));
                }
                return state;
              });
}

template <class Problem>
class ThreadEach : public WholeLoops<Problem, ThreadEach<Problem>> {
  using Base = WholeLoops<Problem, ThreadEach>;
  friend Base;

 public:
  static constexpr Info info{"thread_each", "A thread for each problem's whole loop"};

  explicit ThreadEach(const Job<Problem>& job)
      : Base(job, 1), kernel_(with_slots_for(job, 1, [](auto slots) {
          return &loop_in_each_thread<Problem, decltype(slots)::value>;
        })) {}

 private:
  void launch_loops(const JobView<Problem>& job, cudaStream_t stream) const {
    // Small blocks spread even a few problems over many multiprocessors.
    constexpr int kBlock = 64;
    launch(kernel_, {static_cast<int>(ceil_div(job.count, kBlock)), kBlock}, stream, job);
  }

  void (*kernel_)(JobView<Problem>);
};

}  // namespace stratbench::ensemble
