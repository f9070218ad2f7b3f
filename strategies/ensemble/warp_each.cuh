// warp_each: one warp runs each problem's whole loop, and adds up its terms by shuffles.
//
// A pass needs no shared memory and no barrier, and each warp ends when its own problem does.
//
// It pays for many problems of tens to hundreds of terms, which a warp's registers hold.
#pragma once

#include <stratbench/ensemble/device_job.cuh>

namespace stratbench::ensemble {

template <class Problem, int Slots>
__global__ void loop_in_each_warp(JobView<Problem> job) {
  const size_t index = grid_thread() / kWarp;
  if (index >= job.count) return;
  job.advance(
      index, lane_id() == 0, [&](const Problem& problem, size_t size, StateOf<Problem> state) {
        const reduce_loop::ThreadTerms<Problem, Slots> terms(problem, lane_id(), kWarp, size);
        for (uint64_t pass = 0; pass < job.passes && !problem.done(state); ++pass) {
          state = problem.update(state, warp_sum(terms.sum(problem, state)));
        }
        return state;
      });
}

template <class Problem>
class WarpEach : public WholeLoops<Problem, WarpEach<Problem>> {
  using Base = WholeLoops<Problem, WarpEach>;
  friend Base;

 public:
  static constexpr Info info{"warp_each", "A warp for each problem's whole loop"};

  explicit WarpEach(const Job<Problem>& job)
      : Base(job, kWarp), kernel_(with_slots_for(job, kWarp, [](auto slots) {
          return &loop_in_each_warp<Problem, decltype(slots)::value>;
        })) {}

 private:
  void launch_loops(const JobView<Problem>& job, cudaStream_t stream) const {
    // A block holds its place until its last warp ends. Two warps are the least that fill the GPU.
    constexpr int kWarps = 2;
    launch(kernel_, {static_cast<int>(ceil_div(job.count, kWarps)), kWarps * kWarp}, stream, job);
  }

  void (*kernel_)(JobView<Problem>);
};

}  // namespace stratbench::ensemble
