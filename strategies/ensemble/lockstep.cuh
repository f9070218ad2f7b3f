// lockstep: all problems take each pass together. One kernel sums the terms of those that are not
// done, and a second one decides for each. A batch of passes is launched as a graph.
//
// A large problem is shared among many warps, so even a few of them fill the GPU. But every pass
// reads every item from memory again, and the launches go on until the longest loop ends.
//
// It pays for a few problems that are each too large for one block.
#pragma once

#include <stratbench/core/graph.hpp>
#include <stratbench/ensemble/device_job.cuh>
#include <stratbench/reduce_loop/device_state.cuh>

namespace stratbench::ensemble {

template <class Problem>
__global__ void start_all(JobView<Problem> job) {
  if (grid_thread() < job.count) job.states[grid_thread()] = job.members[grid_thread()].start;
}

template <class Problem>
__global__ void sum_all(JobView<Problem> job, int warps_each, SumOf<Problem>* partials) {
  const size_t warp = grid_thread() / kWarp;
  const size_t index = warp / warps_each;
  if (index >= job.count) return;
  const Problem problem = job.members[index].problem;
  const StateOf<Problem> state = job.states[index];
  if (problem.done(state)) return;
  const reduce_loop::ThreadTerms<Problem, 0> terms(problem, warp % warps_each * kWarp + lane_id(),
                                                   warps_each * kWarp, job.members[index].size);
  const SumOf<Problem> sum = warp_sum(terms.sum(problem, state));
  if (lane_id() == 0) partials[warp] = sum;
}

template <class Problem>
__global__ void decide_all(JobView<Problem> job, int warps_each, const SumOf<Problem>* partials) {
  const size_t index = grid_thread() / kWarp;
  if (index >= job.count) return;
  job.advance(index, lane_id() == 0, [&](const Problem& problem, size_t, StateOf<Problem> state) {
    return problem.update(state, warp_sum_of(partials + index * warps_each, warps_each));
  });
}

template <class Problem>
class Lockstep {
  static constexpr int kBlock = 256;

 public:
  static constexpr Info info =
      as_rival({"lockstep", "A graph that takes all problems through each pass", needs::nothing,
                gives_up::nothing, reduce_loop::kPassBatchKnob});

  explicit Lockstep(const Job<Problem>& job, int batch = info.knob.preset)
      : job_(job), warps_each_(warps_for_each(job)), partials_(job.size() * warps_each_) {
    const JobView<Problem> view = job_.view(1, true);
    graph_ = Graph::capture([&](cudaStream_t stream) {
      for (int left = info.knob.checked(batch); left > 0; --left) {
        launch(sum_all<Problem>, shape(partials_.size() * kWarp), stream, view, warps_each_,
               partials_.data());
        // Only the batch's last pass can tell whether a problem is still unfinished.
        if (left == 1) job_.clear_tally(stream);
        launch(decide_all<Problem>, shape(job.size() * kWarp), stream, view, warps_each_,
               partials_.data());
      }
    });
  }

  const StateOf<Problem>* run(cudaStream_t stream) {
    const JobView<Problem> view = job_.view(1, true);
    launch(start_all<Problem>, shape(view.count), stream, view);
    return job_.run(stream, [&](bool /*resumes*/) { graph_.launch(stream); });
  }

  void rebind(const Job<Problem>& job) { job_.rebind(job); }

 private:
  static Shape shape(size_t threads) {
    return {static_cast<int>(ceil_div(threads, kBlock)), kBlock};
  }

  /// These warps fill the GPU twice over, since problems that are done leave their warps idle.
  static int warps_for_each(const Job<Problem>& job) {
    const size_t resident = resident_blocks(sum_all<Problem>, kBlock) * (kBlock / kWarp);
    const size_t useful = std::max<size_t>(ceil_div(largest_size(job), 4 * kWarp), 1);
    return static_cast<int>(std::min(ceil_div(2 * resident, job.size()), useful));
  }

  DeviceJob<Problem> job_;
  int warps_each_;
  DeviceBuffer<SumOf<Problem>> partials_;
  Graph graph_;
};

}  // namespace stratbench::ensemble
