// lookahead_shared: several decisions for one reading of the data, with the same iterates as the
// plain loop.
//
// As in lookahead, the next `depth` passes can only start from 2^depth - 1 states. Here a thread
// loads an item once and sums it for all of them. One grid barrier later, every block walks down
// the path that the plain loop would have taken. At depth 3 that is a third of the traffic and of
// the barriers, for 7/3 of the arithmetic. At a greater depth, the arithmetic is the limit.
//
// It pays on large inputs whose terms are cheap enough to be limited by memory.
#pragma once

#include <stratbench/core/buffer.hpp>
#include <stratbench/core/launch.cuh>
#include <stratbench/core/sum.cuh>
#include <stratbench/reduce_loop/decision_tree.cuh>
#include <stratbench/reduce_loop/resident.cuh>

#include <cooperative_groups.h>

namespace stratbench::reduce_loop {

/// The coefficients of all nodes stay in registers, of which a larger block would have too few.
inline constexpr int kSharedLookaheadBlock = 384;

template <class Item>
inline constexpr int kItemsAtOnce = std::clamp<int>(192 / sizeof(Item), 1, 6);

/// Adds `Count` items, `stride` apart, to the sum of every node.
template <int Count, int Nodes, class Problem>
__device__ void add_to_every_node(const Problem& problem, const CoefficientsOf<Problem>* at_node,
                                  size_t first, size_t stride, SumOf<Problem> (&sums)[Nodes]) {
  decltype(item_at(problem, first)) items[Count];
#pragma unroll
  for (int k = 0; k < Count; ++k) items[k] = item_at(problem, first + k * stride);
#pragma unroll
  for (int node = 0; node < Nodes; ++node) {
#pragma unroll
    for (const auto& item : items) sums[node] = sums[node] + problem.term(item, at_node[node]);
  }
}

template <class Problem, int Depth>
__global__ __launch_bounds__(kSharedLookaheadBlock,
                             1) void shared_lookahead_loop(Problem problem, size_t size,
                                                           StateOf<Problem> state, uint64_t rounds,
                                                           SumOf<Problem>* block_sums,
                                                           StateReply<Problem> reply) {
  using Sum = SumOf<Problem>;
  constexpr int kNodes = (1 << Depth) - 1;
  constexpr int kAtOnce = kItemsAtOnce<decltype(item_at(problem, 0))>;
  __shared__ SharedArray<CoefficientsOf<Problem>, kNodes> at_node;
  __shared__ SharedArray<Sum, kSharedLookaheadBlock / kWarp> warp_sums[kNodes];
  __shared__ SharedArray<Sum, 1 + kNodes> node_sums;

  for (uint64_t round = 0; round < rounds && !problem.done(state); ++round) {
    if (threadIdx.x < kNodes) {
      // A term must not see a state that is done, so such a node repeats the root's work.
      const StateOf<Problem> guess = state_at_node(problem, state, 1 + threadIdx.x);
      at_node[threadIdx.x] = coefficients_of(problem, problem.done(guess) ? state : guess);
    }
    __syncthreads();

    Sum mine[kNodes] = {};
    const size_t stride = grid_threads();
    size_t i = grid_thread();
    // Several items are taken at a time, so that their loads are in flight together.
    for (; i + (kAtOnce - 1) * stride < size; i += kAtOnce * stride) {
      add_to_every_node<kAtOnce>(problem, at_node.data(), i, stride, mine);
    }
#pragma unroll 1
    for (; i < size; i += stride) add_to_every_node<1>(problem, at_node.data(), i, stride, mine);
#pragma unroll
    for (int node = 0; node < kNodes; ++node) {
      const Sum sum = warp_sum(mine[node]);
      if (lane_id() == 0) warp_sums[node][warp_id()] = sum;
    }
    __syncthreads();

    // There are two sets, as a quick block writes the next round's sums while a slow one still
    // reads these.
    Sum* const sums = block_sums + round % 2 * kNodes * gridDim.x;
    for (int node = warp_id(); node < kNodes; node += block_warps()) {
      const Sum sum = warp_sum_of(warp_sums[node].data(), block_warps());
      if (lane_id() == 0) sums[node * gridDim.x + blockIdx.x] = sum;
    }
    cooperative_groups::this_grid().sync();
    for (int node = warp_id(); node < kNodes; node += block_warps()) {
      const Sum sum = warp_sum_of(sums + node * gridDim.x, gridDim.x);
      if (lane_id() == 0) node_sums[1 + node] = sum;
    }
    __syncthreads();
    state = walk_down(problem, state, node_sums.data(), Depth);
  }
  if (grid_thread() == 0) reply.send(state);
}

template <class Problem>
class LookaheadShared : Requires<needs::cooperative_launch>,
                        public WholeLoop<Problem, LookaheadShared<Problem>> {
  using Base = WholeLoop<Problem, LookaheadShared>;
  friend Base;

 public:
  static constexpr Info info = for_problems_with(
      "a decision with two outcomes", {"lookahead_shared",
                                       "A persistent kernel that shares loads among passes",
                                       needs::cooperative_launch,
                                       gives_up::idle_core,
                                       {"depth", 3, 2, 3}});
  static constexpr size_t kSharedBytes =
      kDecidesTwoWays<Problem> * (1 << info.knob.most) *
      (sizeof(CoefficientsOf<Problem>) +
       (kSharedLookaheadBlock / kWarp + 1) * sizeof(SumOf<Problem>));

  explicit LookaheadShared(const Problem& problem, int depth = info.knob.preset) : Base(problem) {
    if constexpr (kDecidesTwoWays<Problem>) {
      kernel_ = info.knob.checked(depth) == 2 ? shared_lookahead_loop<Problem, 2>
                                              : shared_lookahead_loop<Problem, 3>;
    } else {
      throw Unsupported("the problem has no two-way decision (decide and advance)");
    }
    const int nodes = (1 << depth) - 1;
    shape_ = {grid_for(kernel_, problem.size(), kSharedLookaheadBlock), kSharedLookaheadBlock, 0,
              LaunchKind::cooperative};
    this->passes_ = passes_per_launch(nodes * ceil_div(problem.size(), shape_.grid * shape_.block));
    block_sums_ = DeviceBuffer<SumOf<Problem>>(2 * nodes * shape_.grid);
  }

 private:
  void launch_loop(const StateOf<Problem>& state, uint64_t passes, StateReply<Problem> reply,
                   cudaStream_t stream) const {
    const Problem& problem = this->problem_;
    launch(kernel_, shape_, stream, problem, problem.size(), state, passes, block_sums_.data(),
           reply);
  }

  GridLoopKernel<Problem> kernel_ = nullptr;
  Shape shape_;
  DeviceBuffer<SumOf<Problem>> block_sums_;
};

}  // namespace stratbench::reduce_loop
