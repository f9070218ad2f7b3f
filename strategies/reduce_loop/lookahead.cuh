// lookahead: several decisions for one barrier, with the same iterates as the plain loop.
//
// If a decision has two outcomes, the next `depth` passes can only start from 2^depth - 1 states.
// They form a binary tree, and a group of blocks sums each node at the same time. Then every block
// reads all the sums and walks down the path that the plain loop would have taken. The sums travel
// in tagged slots, so reading them is the barrier.
//
// It pays when a pass is too small to fill the GPU. On large inputs the wasted nodes dominate.
#pragma once

#include <stratbench/core/buffer.hpp>
#include <stratbench/core/launch.cuh>
#include <stratbench/core/mailbox.cuh>
#include <stratbench/core/sum.cuh>
#include <stratbench/reduce_loop/decision_tree.cuh>
#include <stratbench/reduce_loop/resident.cuh>

#include <cstdint>

namespace stratbench::reduce_loop {

template <class Problem>
struct LookaheadTree {
  static constexpr int kBlock = 256;

  struct Progress {
    StateOf<Problem> state;
    uint32_t round;  ///< It counts on across launches, so a slot's old tag is never taken for new.
  };
  using Slot = TaggedSlot<SumOf<Problem>, cuda::thread_scope_device>;

  int depth;
  int blocks_per_node;  ///< It is a power of two, so that a node's slots are read within one warp.
  uint64_t rounds_per_launch;
  Slot* slots;  ///< Each block has two, because a quick block may be a round ahead.
};

template <class Problem, int Slots>
__global__ __launch_bounds__(LookaheadTree<Problem>::kBlock) void lookahead_loop(
    Problem problem, size_t size, LookaheadTree<Problem> tree,
    typename LookaheadTree<Problem>::Progress progress,
    typename Mailbox<typename LookaheadTree<Problem>::Progress>::Reply reply) {
  using Sum = SumOf<Problem>;
  constexpr int kBlock = LookaheadTree<Problem>::kBlock;
  __shared__ SharedArray<Sum, kBlock / kWarp> warp_sums;
  __shared__ SharedArray<Sum, kBlock + 1> node_sums;

  const int group = tree.blocks_per_node;
  const int my_node = 1 + blockIdx.x / group;
  const int node_to_read = 1 + threadIdx.x / group;
  const bool first_reader = threadIdx.x % group == 0;
  const ThreadTerms<Problem, Slots> terms(problem, blockIdx.x % group * kBlock + threadIdx.x,
                                          group * kBlock, size);
  StateOf<Problem>& state = progress.state;

  for (uint64_t left = tree.rounds_per_launch; left > 0 && !problem.done(state); --left) {
    const uint32_t round = ++progress.round;
    auto* const slots = tree.slots + round % 2 * gridDim.x;

    const StateOf<Problem> guess = state_at_node(problem, state, my_node);
    const Sum mine = warp_sum(problem.done(guess) ? Sum{} : terms.sum(problem, guess));
    if (lane_id() == 0) warp_sums[warp_id()] = mine;
    __syncthreads();
    if (threadIdx.x == kBlock - 1) {
      Sum sum = warp_sums[0];
#pragma unroll
      for (int warp = 1; warp < kBlock / kWarp; ++warp) sum = sum + warp_sums[warp];
      slots[blockIdx.x].post(sum, round);
    }
    __syncwarp();

    Sum sum{};
    if (threadIdx.x < gridDim.x) {
      wait_for_block([&] { return slots[threadIdx.x].try_read(sum, round); });
    }
    for (int mask = 1; mask < group; mask *= 2) sum = sum + shuffle_xor(sum, mask);
    if (first_reader) node_sums[node_to_read] = sum;
    __syncthreads();

    state = walk_down(problem, state, node_sums.data(), tree.depth);
  }
  if (grid_thread() == 0) reply.send(progress);
}

template <class Problem>
class Lookahead : Requires<needs::cooperative_launch> {
  static_assert(kSuitsAKernel<Problem>);
  using Tree = LookaheadTree<Problem>;
  using Progress = typename Tree::Progress;

 public:
  static constexpr Info info = for_problems_with(
      "a decision with two outcomes", {"lookahead",
                                       "A persistent kernel that looks several passes ahead",
                                       needs::cooperative_launch,
                                       gives_up::idle_core,
                                       {"depth", 4, 1, 8}});
  static constexpr size_t kSharedBytes =
      kDecidesTwoWays<Problem> * (Tree::kBlock / kWarp + Tree::kBlock + 1) * sizeof(SumOf<Problem>);

  explicit Lookahead(const Problem& problem, int depth = info.knob.preset) : problem_(problem) {
    if constexpr (kDecidesTwoWays<Problem>) {
      plan(info.knob.checked(depth));
    } else {
      throw Unsupported("the problem has no two-way decision (decide and advance)");
    }
  }

  StateOf<Problem> run(cudaStream_t stream) {
    progress_.state = problem_.start();
    while (!problem_.done(progress_.state)) {
      launch(kernel_, shape_, stream, problem_, problem_.size(), tree_, progress_,
             mailbox_.expect());
      progress_ = mailbox_.receive(stream);
    }
    return progress_.state;
  }

  const StateOf<Problem>* enqueue(cudaStream_t stream) {
    // A graph replays the same tags every time, so it has slots of its own, which it clears.
    const Tree tree{tree_.depth, tree_.blocks_per_node, kAllPasses, tree_.slots + 2 * shape_.grid};
    zero_async(tree.slots, 2 * shape_.grid, stream);
    launch(kernel_, shape_, stream, problem_, problem_.size(), tree, Progress{problem_.start(), 0},
           Mailbox<Progress>::leave_at(last_.data()));
    return &last_.data()->state;
  }

  void rebind(const Problem& problem) { member::replace(problem_, problem); }

 private:
  void plan(int depth) {
    const int nodes = (1 << depth) - 1;
    // Each block needs its own multiprocessor, and a thread to read each block's slot.
    const int most_blocks = std::min(multiprocessors(), Tree::kBlock);
    if (nodes > most_blocks) {
      throw Unsupported("depth " + std::to_string(depth) + " needs " + std::to_string(nodes) +
                        " multiprocessors");
    }
    const size_t wanted = ceil_div(problem_.size(), Tree::kBlock);
    int group = 1;
    while (group < kWarp && 2 * group * nodes <= most_blocks && size_t(group) < wanted) group *= 2;

    const size_t terms_per_thread = ceil_div(wanted, group);
    kernel_ = with_slots<Problem>(terms_per_thread, [](auto slots) {
      return &lookahead_loop<Problem, decltype(slots)::value>;
    });
    shape_ = {nodes * group, Tree::kBlock, 0, LaunchKind::cooperative};
    slots_ = DeviceBuffer<typename Tree::Slot>::zeroed(4 * shape_.grid);
    tree_ = {depth, group, static_cast<uint64_t>(passes_per_launch(terms_per_thread)),
             slots_.data()};
  }

  Problem problem_;
  void (*kernel_)(Problem, size_t, Tree, Progress, typename Mailbox<Progress>::Reply) = nullptr;
  Shape shape_;
  DeviceBuffer<typename Tree::Slot> slots_;
  Tree tree_{};
  Progress progress_{};
  Mailbox<Progress> mailbox_;
  DeviceBuffer<Progress> last_{1};
};

}  // namespace stratbench::reduce_loop
