// persistent_cluster: one thread block cluster runs the whole loop.
//
// Each warp writes its sum into the shared memory of every block of the cluster. After one hardware
// barrier all the sums are local, and every thread updates its own copy of the state. A pass never
// touches global memory.
//
// It pays between single_block and persistent_grid: while 16 multiprocessors' registers hold the
// terms.
#pragma once

#include <stratbench/core/launch.cuh>
#include <stratbench/core/sum.cuh>
#include <stratbench/reduce_loop/resident.cuh>

#include <cooperative_groups.h>

namespace stratbench::reduce_loop {

inline constexpr int kMostClusterBlocks = 16;
inline constexpr int kMostClusterWarps = kMostClusterBlocks * kResidentBlock / kWarp;

template <class Problem, int Slots>
__global__ __launch_bounds__(kResidentBlock) void cluster_loop(Problem problem, size_t size,
                                                               StateOf<Problem> state,
                                                               uint64_t passes,
                                                               StateReply<Problem> reply) {
#if __CUDA_ARCH__ >= 900
  using Sum = SumOf<Problem>;
  // There are two sets, because a quick block writes the next pass's sums while a slow one still
  // reads these.
  __shared__ SharedArray<Sum, kMostClusterWarps> warp_sums[2];
  const auto cluster = cooperative_groups::this_cluster();
  const int blocks = static_cast<int>(gridDim.x);
  const ThreadTerms<Problem, Slots> terms(problem, grid_thread(), grid_threads(), size);
  cluster.sync();  // A block's shared memory exists only once that block has started.

  for (uint64_t pass = 0; pass < passes && !problem.done(state); ++pass) {
    Sum* const sums = warp_sums[pass % 2].data();
    const Sum mine = warp_sum(terms.sum(problem, state));
    if (lane_id() < blocks) {
      cluster.map_shared_rank(sums, lane_id())[blockIdx.x * block_warps() + warp_id()] = mine;
    }
    cluster.sync();
    state = problem.update(state, warp_sum_of(sums, blocks * block_warps()));
  }
  if (grid_thread() == 0) reply.send(state);
#endif
}

template <class Problem>
class PersistentCluster : Requires<needs::clusters>,
                          public WholeLoop<Problem, PersistentCluster<Problem>> {
  using Base = WholeLoop<Problem, PersistentCluster>;
  friend Base;

 public:
  static constexpr Info info{"persistent_cluster", "One thread block cluster for the whole loop",
                             needs::clusters, gives_up::idle_core, block_knob(128, kResidentBlock)};
  static constexpr size_t kSharedBytes = 2 * kMostClusterWarps * sizeof(SumOf<Problem>);

  explicit PersistentCluster(const Problem& problem, int block = info.knob.preset) : Base(problem) {
    const size_t wanted = ceil_div(problem.size(), info.knob.checked(block));
    int blocks = static_cast<int>(std::clamp<size_t>(wanted, 1, kMostClusterBlocks));
    // Fewer blocks mean more slots and so another kernel, whose limit has to be asked anew.
    for (;; --blocks) {
      if (blocks == 0) throw Unsupported("no cluster of this block size fits");
      kernel_ = with_slots<Problem>(ceil_div(wanted, blocks), [](auto slots) {
        return &cluster_loop<Problem, decltype(slots)::value>;
      });
      if (blocks <= largest_cluster(kernel_, block)) break;
    }
    shape_ = {blocks, block, 0, LaunchKind::one_cluster};
    this->passes_ = passes_per_launch(ceil_div(wanted, blocks));
  }

 private:
  void launch_loop(const StateOf<Problem>& state, uint64_t passes, StateReply<Problem> reply,
                   cudaStream_t stream) const {
    const Problem& problem = this->problem_;
    launch(kernel_, shape_, stream, problem, problem.size(), state, passes, reply);
  }

  LoopKernel<Problem> kernel_;
  Shape shape_;
};

}  // namespace stratbench::reduce_loop
