// persistent_on_chip: persistent_grid, where each block keeps its share of the private vectors in
// shared memory from the first pass to the last.
//
// Shared memory ends with its kernel, so only a resident kernel can do this. Each multiprocessor
// has one block, which owns a contiguous range of items. If the range is too long, the rest of it
// stays in global memory. Shared memory is taken from the L1 cache, which the other arrays need,
// so the knob limits it.
//
// It pays when a pass is limited by memory, and the private vectors are much of its traffic.
#pragma once

#include <stratbench/reduce_loop/persistent_grid.cuh>
#include <stratbench/solver_loop/phased.cuh>

namespace stratbench::solver_loop {

inline constexpr int kOnChipBlock = 1024;

/// Each block owns `items` items, and holds the first `held` of them in shared memory.
struct Shares {
  size_t size;
  size_t items;
  unsigned held;
};

template <class Problem>
__global__ __launch_bounds__(kOnChipBlock,
                             1) void on_chip_loop(Phased<Problem> loop, Shares shares,
                                                  Progress<Problem> at, uint64_t phases,
                                                  SumOf<Problem>* block_sums,
                                                  reduce_loop::StateReply<Phased<Problem>> reply) {
  using Vectors = VectorsOf<Problem>;
  const size_t begin = blockIdx.x * shares.items;
  const size_t items = min(shares.items, shares.size - begin);
  const auto held = static_cast<unsigned>(min(size_t{shares.held}, items));

  // A thread only ever touches the values of its own items, so they need no barrier.
  const Vectors in_memory = private_vectors_of(loop.problem);
  Vectors on_chip;
#pragma unroll
  for (int v = 0; v < Vectors::kCount; ++v) {
    on_chip.data[v] = dynamic_shared<typename Vectors::Element>() + v * shares.held;
    for (unsigned k = threadIdx.x; k < held; k += blockDim.x) {
      on_chip.data[v][k] = in_memory.data[v][begin + k];
    }
  }

  for (uint64_t turn = 0; turn < phases && !loop.done(at); ++turn) {
    const auto mine = in_phase<Problem>(at.phase, [&](auto phase) {
      SumOf<Problem> sum{};
      unsigned k = threadIdx.x;
#pragma unroll 2
      for (; k < held; k += blockDim.x) {
        sum = sum + term_of(loop.problem, phase, begin + k, at.state, on_chip, k);
      }
      for (size_t i = begin + k; i < begin + items; i += blockDim.x) {
        sum = sum + term_of(loop.problem, phase, i, at.state, in_memory, i);
      }
      return sum;
    });
    at = loop.update(at, reduce_loop::cooperative_sum(mine, block_sums, turn));
  }

#pragma unroll
  for (int v = 0; v < Vectors::kCount; ++v) {
    for (unsigned k = threadIdx.x; k < held; k += blockDim.x) {
      in_memory.data[v][begin + k] = on_chip.data[v][k];
    }
  }
  if (grid_thread() == 0) reply.send(at);
}

template <class Problem>
class PersistentOnChip : Requires<needs::cooperative_launch>,
                         public reduce_loop::WholeLoop<Phased<Problem>, PersistentOnChip<Problem>> {
  using Base = reduce_loop::WholeLoop<Phased<Problem>, PersistentOnChip>;
  using Vectors = VectorsOf<Problem>;
  friend Base;

 public:
  static constexpr Info info =
      for_problems_with("vectors whose element i only item i touches",
                        {"persistent_on_chip",
                         "A persistent kernel with vectors in shared memory",
                         needs::cooperative_launch,
                         gives_up::idle_core,
                         {"shared_kib", 192, 1, 1024}});
  static constexpr size_t kSharedBytes = 2 * kBlockSumBytes<SumOf<Problem>>;

  /// `shared_kib` is the most that a block may take. A GPU that has less gives what it has.
  explicit PersistentOnChip(const Phased<Problem>& loop, int shared_kib = info.knob.preset)
      : Base(loop) {
    if constexpr (Vectors::kCount > 0) {
      plan(loop.size(), size_t{1024} * info.knob.checked(shared_kib));
    } else {
      throw Unsupported("the problem has nothing to keep on the chip (private_vectors)");
    }
  }

 private:
  void plan(size_t size, size_t most_bytes) {
    constexpr size_t kItemBytes = Vectors::kCount * sizeof(typename Vectors::Element);
    // A barrier's cost grows with the blocks, so a small problem gets fewer of them.
    constexpr size_t kLeastItems = 256;
    const size_t items =
        std::max(kLeastItems, ceil_div(ceil_div(size, multiprocessors()), kWarp) * kWarp);
    kernel_ = on_chip_loop<Problem>;
    const size_t held =
        std::min(items, std::min(most_bytes, shared_memory_room(kernel_)) / kItemBytes);
    shares_ = {size, items, static_cast<unsigned>(held)};
    shape_ = {static_cast<int>(std::max<size_t>(ceil_div(size, items), 1)),
              static_cast<int>(std::min<size_t>(items, kOnChipBlock)), held * kItemBytes,
              LaunchKind::cooperative};
    reserve_shared_memory(kernel_, shape_.shared_bytes);
    this->passes_ = reduce_loop::passes_per_launch(ceil_div(items, shape_.block));
    block_sums_ = DeviceBuffer<SumOf<Problem>>(2 * shape_.grid);
  }

  using Reply = reduce_loop::StateReply<Phased<Problem>>;

  void launch_loop(const Progress<Problem>& at, uint64_t phases, Reply reply,
                   cudaStream_t stream) const {
    launch(kernel_, shape_, stream, this->problem_, shares_, at, phases, block_sums_.data(), reply);
  }

  void (*kernel_)(Phased<Problem>, Shares, Progress<Problem>, uint64_t, SumOf<Problem>*,
                  Reply) = nullptr;
  Shares shares_{};
  Shape shape_;
  DeviceBuffer<SumOf<Problem>> block_sums_;
};

}  // namespace stratbench::solver_loop
